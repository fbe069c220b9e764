"""What a seller gains by a discount, from a guess at what the buyer will then do."""

from balance.games.growing_season import View
from balance.kit import NO_CARD, opponent, scratch

MOST_ON_DISPLAY, MOST_ON_SALE = 5, 20
# How a buyer is taken to weigh a coin, and a watering. Both are near the expert's own.
THRIFT, A_WATERING = 1.3, 0.7


def discount_gain(view: View, crop: int, price: int, grudge: float) -> float:
    """In coins: what your takings rise by, less your share of what your rivals gain."""
    mine, theirs = _shopping(view, NO_CARD, 0)
    mine_then, theirs_then = _shopping(view, crop, price)
    return mine_then - mine - grudge * (theirs_then - theirs) / (view.players - 1)


def _shopping(view: View, marked: int, marked_price: int) -> tuple[int, float]:
    """The buyer fills their plots with the best buys. Gives your takings, and your rivals'
    gains."""
    buyer, sold = view.buyer, scratch(MOST_ON_SALE)
    plots = sum(view.plot(buyer, at).crop == NO_CARD for at in range(view.plot_count(buyer)))
    coins, mine, theirs = view.coins(buyer), 0, 0.0
    for _ in range(plots):
        best, place, paid = 0.0, -1, 0
        for nth in range(view.players - 1):
            store = opponent(buyer, nth)
            for position, crop in enumerate(view.store(store)):
                price = view.price_at(crop, store)
                price = marked_price if crop == marked and store == view.seat else price
                price = price if view.store(store).is_first_copy(position) else view.price(crop)
                appeal = view.payout(crop) - THRIFT * price - A_WATERING * view.rules.level[crop]
                here = store * MOST_ON_DISPLAY + position
                if price <= coins and not sold[here] and (place < 0 or appeal > best):
                    best, place, paid = appeal, here, price
        if place < 0:
            break
        sold[place], coins = 1, coins - paid
        is_mine = place // MOST_ON_DISPLAY == view.seat
        mine, theirs = mine + paid * is_mine, theirs + max(best, 0.0) + paid * (not is_mine)
    return mine, theirs
