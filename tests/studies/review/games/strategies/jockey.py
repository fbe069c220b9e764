from balance import strategy


@strategy(game="derby")
def expert(view, move):
    return move.gain
