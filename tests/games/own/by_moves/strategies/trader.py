from balance import strategy


@strategy(game="bazaar")
def trader(view, move, wait_for=12.0):
    """Waits for a sale that is worth it, and sells what it can in its last turns."""
    if move.is_pass:
        return wait_for if view.deck_size >= 2 * view.players else 0.0
    return move.pays
