from balance import strategy


@strategy(game="fists")
def peeker(view, move):
    return view.their_throw > 0 and (move.kind - view.their_throw) % 3 == 1


@strategy(game="fists")
def rock(view, move):
    return move.kind == 1
