"""What the cards of the `effect` column are worth to Farmers' expert, in points."""

from balance.games.farmers import EACH_TURN, Does, Kind, View
from balance.kit import LASTING, ON_PLAY, Effect, opponent

WINS_THE_GAME = 1e9
# Rough values, set by playing the expert against itself.
A_CARD, A_RIVALS_CARD, PROTECTION = 0.7, 0.25, 0.15
SHARE_OF_DECK, TURNS_A_POINT = 0.15, 0.8
"""How much of the deck will still be played, and how many turns each point to go takes."""


def _resource_value(view: View, card: int) -> float:
    return SHARE_OF_DECK * max(view.rules.demand[card], 0)


def _turns_left(view: View) -> float:
    to_go = view.rules.target_points - max(view.my_points, view.best_other_points)
    return TURNS_A_POINT * max(to_go, 0)


def _roughly(effect: Effect) -> float:
    """Whatever the position."""
    if effect.verb == Does.GAIN:
        return float(effect.amount)
    if effect.verb == Does.DISCARD:
        return A_RIVALS_CARD * effect.amount
    return A_CARD * max(effect.amount, 1)


def worth_in_play(view: View, card: int, seat: int) -> float:
    """What a Permanent's effects will still do for a seat."""
    effects = view.rules.effects
    worth = _turns_left(view) * sum(_roughly(effects[i]) for i in effects.of(card, EACH_TURN))
    for index in effects.of(card, LASTING):
        worth += PROTECTION * sum(
            _resource_value(view, c) for c in view.resources(seat) if effects[index].targets(c)
        )
    return worth


def loot_value(view: View, card: int, victim: int) -> float:
    """What you gain, and your share of what a rival loses."""
    is_resource = view.played_as(card) == Kind.PLANT
    worth = _resource_value(view, card) if is_resource else 0.5 * (view.free_slots(victim) <= 0)
    worth += worth_in_play(view, card, victim)
    return worth * (1 + (1 + (view.points[victim] >= view.best_other_points)) / view.players)


def card_value(view: View, card: int) -> float:
    """Of having it in hand."""
    effects, kind = view.rules.effects, view.played_as(card)
    worth = sum(_roughly(effects[i]) for i in effects.of(card)) + worth_in_play(
        view, card, view.seat
    )
    if kind == Kind.PLANT:
        worth += _resource_value(view, card) * view.has_room(card)
    elif kind == Kind.SETBACK:
        worth += 2 * view.rules.reach[card]
    elif kind != Kind.IMPROVE:
        edge = view.amount(card, view.seat) - view.most_for_others(card)
        worth += edge if kind == Kind.MARKET else -edge
    return worth - view.rules.cost[card]


def _best_loot(view: View, effect: Effect) -> float:
    best = 0.0
    for nth in range(view.players - 1):
        seat = opponent(view.seat, nth)
        for cards in (view.resources(seat), view.improvements(seat)):
            for card in cards:
                fits = view.played_as(card) != Kind.PLANT or view.has_room(card)
                if effect.targets(card) and fits and not _is_guarded(view, seat, card):
                    best = max(best, loot_value(view, card, seat))
    return best


def _is_guarded(view: View, seat: int, card: int) -> bool:
    farm, effects = (view.resources(seat), view.improvements(seat)), view.rules.effects
    return any(effects.covers(guard, Does.PROTECT, card) for cards in farm for guard in cards)


def _here_and_now(view: View, effect: Effect) -> float:
    if effect.verb == Does.STEAL:
        return _best_loot(view, effect)
    if effect.verb == Does.RECOVER:
        matches = max(
            (card_value(view, c) for c in view.discards if effect.targets(c)), default=0.0
        )
        return max(matches, 0.0)
    if effect.verb == Does.DISCARD:
        most = max(view.hand_size(opponent(view.seat, nth)) for nth in range(view.players - 1))
        return A_RIVALS_CARD * min(effect.amount, most)
    return _roughly(effect)


def effect_worth(view: View, card: int, is_played: bool, cost: int) -> float:
    """Of a card that is played now, or else kept."""
    effects = view.rules.effects
    gained = effects.total(card, Does.GAIN)
    if is_played and gained:
        after = view.my_points - cost + gained
        if after >= view.rules.target_points and after > view.best_other_points:
            return WINS_THE_GAME / 2
    now = sum(_here_and_now(view, effects[index]) for index in effects.of(card, ON_PLAY))
    return now + worth_in_play(view, card, view.seat)
