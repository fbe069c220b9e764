"""Farmers' best scripted player. Every rating is in points, and passing is worth 0."""

from farmers_effects import card_value, effect_worth, loot_value, worth_in_play

from balance import strategy
from balance.games.farmers import Kind, Move, View
from balance.kit import NO_CARD, opponent, rarely

DECISIVE = 1e9
SLIGHT = 0.01
CLEAR_LEAD = 6.0


@strategy(game="farmers")
def expert(
    view: View,
    move: Move,
    horizon: float = 11.2,
    horizon_per_point: float = 0.359,
    in_hand: float = 0.203,
    crowding: float = 0.5,
    build_margin: float = 0.576,
    envy: float = 3.08,
    press: float = 1.6,
    patience: float = 0.451,
    ripening: float = 1.54,
    hurry: float = 0.0471,
    potential: float = 4.66,
    keep_reversed: float = 0.428,
    keep_resource: float = 1.66,
    keep_blocked: float = 0.635,
    keep_setback: float = 7.39,
    card_worth: float = 1.16,
    effects: float = 1.0,
) -> float:
    """Counts what the deck will still pay each Resource, and times its Markets for the finish."""
    kind, card = move.kind, move.card
    if move.is_pass:
        return 0.0
    extra = 0.0
    if rarely(view.rules.effects.count) and kind != Kind.BUY:
        if kind == Kind.RECOVER:
            return card_value(view, card)
        if kind == Kind.STEAL:
            return loot_value(view, move.loses, move.target)
        extra = (
            effects
            * effect_worth(view, card, kind < Kind.DISCARD, move.cost)
            * (kind != Kind.DESTROY)
        )
    if kind == Kind.BUY:
        return card_worth - move.cost
    # Waiting for a better moment is free only while nothing has to be discarded.
    can_wait = len(view.hand) <= view.rules.hand_limit
    if kind == Kind.MARKET:
        later = patience + ripening * view.rules.points[card] * view.rules.reach[card]
        return (
            _sale(view, card, envy, press, hurry)
            + extra
            - move.cost
            - later * can_wait * (extra <= 0)
        )
    if kind == Kind.OVERHEAD:
        return _bill(view, card) + extra - move.cost - patience * can_wait

    to_go = max(view.rules.target_points - max(view.my_points, view.best_other_points), 0)
    draws = horizon + horizon_per_point * to_go
    if kind == Kind.PLANT:
        return _planting(view, move, _worth(view, card, draws, in_hand) + extra, draws, crowding)
    if kind == Kind.IMPROVE:
        gain = _best_housed(view, card, draws, in_hand) + extra - move.cost - build_margin
        return -DECISIVE if gain > 0 and _can_win(view, 0, NO_CARD) else gain
    if kind == Kind.SHED:
        return -_worth(view, card, draws, in_hand) - extra
    if kind != Kind.DISCARD:
        return _damage(view, move, draws) + extra - move.cost

    played_as = view.played_as(card)
    if played_as == Kind.MARKET:
        return -_promise(view, card, potential, keep_reversed) - extra
    if played_as == Kind.PLANT:
        gain = _worth(view, card, draws, in_hand) + extra - view.rules.cost[card]
        return -gain * (keep_resource if view.free_slots(view.seat) > 0 else keep_blocked)
    return -keep_setback * view.rules.reach[card] * (played_as == Kind.SETBACK) - extra


def _prospects(view: View, permanent: int, draws: float) -> float:
    """What the next `draws` cards should pay a Permanent. Discards return only on a reshuffle."""
    rules, whole_deck, spent = view.rules, view.rules.demand[permanent], 0
    for event in rules.paid_by[permanent]:
        spent += rules.income[event] * view.discarded(event)
    unseen = max(rules.deck_size - len(view.discards), 1)
    soon = min(draws, view.deck_size)
    return soon * (whole_deck - spent) / unseen + (draws - soon) * whole_deck / rules.deck_size


def _worth(view: View, resource: int, draws: float, in_hand: float) -> float:
    """A Resource's prospects, and a share of what the Markets in hand would pay it."""
    paid = 0
    for card in view.hand:
        paid += max(view.rules.income[card], 0) * view.targets(card, resource)
    return _prospects(view, resource, draws) + in_hand * paid


def _can_win(view: View, cost: int, planted: int) -> bool:
    """Whether a Market in hand wins this turn, after paying to plant a Resource."""
    for card in view.hand:
        matches = view.matches(card, view.seat) + view.targets(card, planted)
        left = view.my_points - cost - view.rules.cost[card]
        mine = left + view.rules.own_income[card] * matches
        if (
            rarely(mine >= view.rules.target_points)
            and left >= 0
            and mine > _rival_after(view, card)
        ):
            return True
    return False


def _planting(view: View, move: Move, worth: float, draws: float, crowding: float) -> float:
    if not move.loses and _can_win(view, move.cost, move.card):
        return DECISIVE
    if _can_win(view, 0, NO_CARD):
        return -DECISIVE
    if move.loses:
        return worth - move.cost - _prospects(view, move.loses, draws) - crowding
    # The last slots are saved for the better cards, but an empty farm earns nothing.
    gain = worth - move.cost - crowding / max(view.free_slots(view.seat), 1)
    return gain if view.resources(view.seat) else max(gain, SLIGHT * worth)


def _best_housed(view: View, improvement: int, draws: float, in_hand: float) -> float:
    """The most to be gained from a Resource in hand that only this Improvement makes room for."""
    best = 0.0
    if len(view.resources(view.seat)) >= view.rules.farm_size:
        for card in view.hand:
            cost = view.rules.cost[card]
            if (
                view.played_as(card) == Kind.PLANT
                and cost + view.rules.cost[improvement] <= view.my_points
                and view.has_room(card, improvement)
                and not view.has_room(card)
            ):
                best = max(best, _worth(view, card, draws, in_hand) - cost)
    return best


def _damage(view: View, move: Move, draws: float) -> float:
    """What a Setback costs its victim, counting most against whoever leads."""
    victim, lost = move.target, move.loses
    if view.played_as(lost) == Kind.PLANT:
        harm = _prospects(view, lost, draws)
    elif rarely(lost == NO_CARD):
        return 0.0
    else:
        harm = SLIGHT + view.rules.cost[lost] * (view.free_slots(victim) <= 0)
    if rarely(view.rules.effects.count):
        harm += worth_in_play(view, lost, victim)
    behind = view.best_other_points - view.points[victim]
    return harm / (1 + behind / CLEAR_LEAD)


def _rival_after(view: View, card: int) -> int:
    """The most points that an opponent would have after a Market or an Overhead."""
    most = -int(DECISIVE)
    for nth in range(view.players - 1):
        seat = opponent(view.seat, nth)
        most = max(
            most, view.points[seat] + view.rules.others_income[card] * view.matches(card, seat)
        )
    return most if view.rules.debt else max(most, 0)


def _sale(view: View, market: int, envy: float, press: float, hurry: float) -> float:
    """What a Market gains on the opponents, unless it settles the game."""
    paid, target = view.amount(market, view.seat), view.rules.target_points
    mine = view.my_points - view.rules.cost[market] + paid
    rival = rival_before = -int(DECISIVE)
    paid_out = 0
    for nth in range(view.players - 1):
        seat = opponent(view.seat, nth)
        theirs = view.amount(market, seat)
        rival, paid_out = max(rival, view.points[seat] + theirs), paid_out + theirs
        rival_before = max(rival_before, view.points[seat])
    if max(mine, rival) >= target and mine > rival:
        return DECISIVE + mine - rival
    if rival >= target > rival_before and rival > mine:
        return -DECISIVE
    conceded = (rival - rival_before + paid_out / (view.players - 1)) / 2
    # A leader gains by moving everyone towards the finish; in a long game, so does anyone.
    lead = max(-1.0, min(1.0, (mine - rival) / CLEAR_LEAD))
    return paid * (1 + hurry * view.turns / view.players) - conceded * (envy - press * lead)


def _bill(view: View, overhead: int) -> float:
    """What an Overhead gains on the best opponent."""
    bill = view.amount(overhead, view.seat)
    paid = bill if view.rules.debt else min(bill, view.my_points)
    return view.best_other_points - _rival_after(view, overhead) - paid


def _promise(view: View, market: int, potential: float, keep_reversed: float) -> float:
    """What a Market is worth keeping for: today's edge, and Resources yet to be planted."""
    edge = view.amount(market, view.seat) - view.most_for_others(market)
    waiting = 0
    for card in view.hand:
        waiting += view.targets(market, card)
    hopes = potential * view.rules.reach[market] + waiting * (view.free_slots(view.seat) > 0) / 2
    return edge * (1.0 if edge > 0 else keep_reversed) + view.rules.points[market] * hopes
