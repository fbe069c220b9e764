from balance import strategy


@strategy
def keeper(view, move):
    return move.kind == 1


@strategy
def sharer(view, move):
    return move.kind == 2
