from balance import strategy


@strategy(game="guilds")
def miser(view, move):
    """Buys nothing but money and the best points."""
    if move.card_is("Castle") or (move.card_is("House") and view.turns > 14 * view.players):
        return 10 + view.rules.points[move.card]
    return view.rules.coins[move.card] - 1.5 * (not move.is_pass)
