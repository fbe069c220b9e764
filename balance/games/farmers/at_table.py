"""What a person who plays is shown: the table, the cards, the question, and what a move does."""

from collections.abc import Iterator

from balance.games.farmers.cards import FarmCard
from balance.games.farmers.settings import Settings
from balance.games.farmers.state import Ending, Kind, Phase
from balance.games.farmers.view import Move, View
from balance.kit import Namer, Setup, Shown

_QUESTIONS = {
    Phase.FARM: "You have drawn a card. Buy another?",
    Phase.IMPROVEMENT: "Build an Improvement?",
    Phase.PLANT: "Plant a Crop or an Animal?",
    Phase.SETBACK: "Play a Setback on another farm?",
    Phase.MARKET: "Play a Market?",
    Phase.OVERHEAD: "Play an Overhead?",
    Phase.END: "Your hand is over the limit. Which card do you discard?",
    Phase.DESTROY_MORE: "What else does your Setback destroy?",
    Phase.SHED: "Your farm is over its limit. What goes?",
    Phase.STEAL: "What do you steal?",
    Phase.RECOVER: "What do you take back from the discards?",
    Phase.GIVE_UP: "An opponent's card makes you discard. Which card goes?",
}
_WHOM = {"me": "you", "opponents": "each opponent"}
_WHEN = {Ending.END_OF_TURN: "that turn", Ending.END_OF_ROUND: "that round"}


def goal(view: View) -> str:
    ending = _WHEN.get(Ending(view.rules.ending))
    return (
        f"Have the most points when someone reaches {view.rules.target_points}"
        f"{f', at the end of {ending}' if ending else ''}. Spend points on Crops and Animals. "
        "Markets pay every farm that has them. A turn plays at most one card of each sort."
    )


def card_text(_setup: Setup[Settings], card: FarmCard) -> str:
    targets, whom = " or ".join(card.targets), _WHOM.get(card.who, "every farm")
    count = 1 if card.count is None else card.count
    does = {
        "Improvement": f"Room for {count} more {targets}.",
        "Market": f"Pays {whom} {card.points} for each {targets}.",
        "Overhead": f"Charges {whom} {card.points} for each {targets}.",
        "Setback": f"Destroys {count} {targets} on another farm.",
    }.get(card.type, "") * bool(targets)
    effect = f"Effect: {card.effect}." * bool(card.effect)
    return " ".join(filter(None, [f"{', '.join([card.type, *card.tags])}.", does, effect]))


def show(view: View, _name: Namer) -> Iterator[Shown]:
    yield Shown("Cards in the deck", view.deck_size)
    yield Shown("Discards", cards=view.discards)
    for seat in range(view.players):
        yield Shown("Points", view.points[seat], at=seat)
        if seat == view.seat:
            yield Shown("Hand", f"you may keep {view.rules.hand_limit}", view.hand, seat)
        else:
            yield Shown("Cards in hand", view.hand_size(seat), at=seat)
        yield Shown("Farm", f"room for {max(view.free_slots(seat), 0)}", view.resources(seat), seat)
        yield Shown("Improvements", cards=view.improvements(seat), at=seat)


def question(view: View) -> str:
    return _QUESTIONS[Phase(view.phase)]


def _sums(view: View, move: Move) -> str:
    seats = sorted(range(view.players), key=lambda seat: seat != view.seat)
    sums = (
        f"{view.amount(move.card, seat)} to {'you' if seat == view.seat else f'seat {seat + 1}'}"
        for seat in seats
    )
    return f"{'Pays' if move.kind == Kind.MARKET else 'Charges'} {', '.join(sums)}."


def explain(view: View, move: Move, name: Namer) -> str:
    """A move that is only about its card says nothing here, and so shows that card."""
    if move.is_pass:
        return "Go on to your next sort of card, or end your turn."
    if move.kind == Kind.BUY:
        return f"Pay {move.cost} to draw a second card now."
    if move.kind in (Kind.MARKET, Kind.OVERHEAD):
        does = _sums(view, move)
    elif move.kind in (Kind.SETBACK, Kind.DESTROY) and move.loses:
        does = f"Seat {move.target + 1} loses {name(move.loses)}."
    elif move.kind == Kind.STEAL:
        does = f"{name(move.loses)} moves to your farm."
    else:
        return ""
    is_played = move.kind < Kind.DISCARD
    more = "Its effect follows." * (is_played and view.rules.effects.has(move.card))
    return " ".join(filter(None, [f"Costs {move.cost}." * bool(move.cost), does, more]))
