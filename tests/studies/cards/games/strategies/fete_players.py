from balance import strategy


@strategy(game="fete")
def expert(view, move):
    """Hires nothing, so that an experiment's stall is the only one in the game."""
    return move.is_pass
