"""What a person who plays is shown: the table, the cards, the question, and what a move does."""

from collections.abc import Iterator

from balance.games.three_seeds.cards import SEED_TYPES, CropCard, EventCard, HarvestCard
from balance.games.three_seeds.settings import Settings
from balance.games.three_seeds.state import Kind, Phase, Seed
from balance.games.three_seeds.view import Move, View
from balance.kit import Card, Namer, Setup, Shown

GOAL = (
    "Have the most points when the crops run out. When a crop is full, each of your seeds on it "
    "earns you the number on that plot's face-down Harvest card. The plot's owner keeps the crop. "
    "Kept crops of one type score their bonuses added up, times how many they are."
)
_QUESTIONS = {
    Phase.LOOK_OR_SWAP: "Look at one Harvest card, or swap two without looking?",
    Phase.EXTRA_SEED: "Where does your extra seed go?",
    Phase.CROP_SWAP: "Which of your crops do you swap, and with which?",
    Phase.DISCARD: "You hold too many Events. Which goes?",
}
_EVENTS = {
    "Extra Seed": "Place one more seed this turn.",
    "Harvest Bonus": "Every seed on one plot earns {} more.",
    **{f"{seed} Bonus": f"Each {seed} seed on one crop earns {{}} more." for seed in SEED_TYPES},
    "New Harvest": "Replace one plot's Harvest card with a new one, face down.",
    "Early Harvest": "One crop is scored after this turn, full or not.",
    "Crop Swap": "Swap a crop of yours with another's, seeds and all. Harvest cards stay.",
    "Wild Seed": "Fills any one slot, and earns nobody anything.",
}


def card_text(_setup: Setup[Settings], card: Card) -> str:
    if isinstance(card, CropCard):
        needs = (f"{n} {seed}" for n, seed in zip(card.needs, SEED_TYPES, strict=True) if n)
        return f"{card.type}, bonus {card.bonus}. Takes {', '.join(needs)}."
    if isinstance(card, EventCard):
        return _EVENTS[card.effect].format(1 if card.amount is None else card.amount)
    if isinstance(card, HarvestCard):
        return f"{card.value} for each seed."
    return "" if card.name == card.labels[-1] else f"A {card.labels[-1]} seed."


def _whose(view: View, seat: int) -> str:
    return "yours" if seat == view.seat else f"seat {seat + 1}'s"


def _plot(view: View, plot: int) -> Iterator[Shown]:
    at, seats = f"Plot {plot + 1}, {_whose(view, view.owner(plot))}", range(view.players)
    needs = (f"{n} {seed.name.title()}" for seed in Seed if (n := view.open_slots(plot, seed)))
    seeds = (f"{n} of {_whose(view, seat)}" for seat in seats if (n := view.seeds(plot, seat)))
    yield Shown("Crop", cards=[view.crop(plot)], at=at)
    if not view.crop(plot):
        return
    yield Shown("Still needs", ", ".join(needs), at=at)
    yield Shown("Seeds on it", ", ".join(seeds), at=at)
    yield Shown("Harvest card", view.harvest(plot) if view.has_seen(plot) else "unseen", at=at)
    if events := [*view.crop_events(plot), *view.harvest_events(plot)]:
        yield Shown("Events", cards=events, at=at)


def show(view: View, _name: Namer) -> Iterator[Shown]:
    yield Shown("Crops to come", view.crops_left)
    yield Shown("Harvest cards used", cards=view.harvest_discards)
    for plot in range(view.plots):
        yield from _plot(view, plot)
    for seat in range(view.players):
        yield Shown("Score", view.score(seat), at=seat)
        if seat == view.seat:
            yield Shown("Seeds drawn", cards=view.hand, at=seat)
            yield Shown("Events", cards=view.events, at=seat)
        else:
            yield Shown("Events held", view.event_count(seat), at=seat)
        yield Shown("Seeds not on crops", view.seeds_left(seat), at=seat)
        yield Shown("Crops kept", cards=view.completed(seat), at=seat)


def question(view: View) -> str:
    if view.phase != Phase.PLAY:
        return _QUESTIONS[Phase(view.phase)]
    seeds = f"Place a seed ({view.placements} left this turn)" * bool(view.placements and view.hand)
    ways = [seeds, "move a seed" * view.may_move_seed, "play an Event" * bool(view.events)]
    asked = f"{', '.join(filter(None, ways))} or end your turn?"
    return asked[:1].upper() + asked[1:]


def _harvest(view: View, plot: int) -> str:
    return str(view.harvest(plot)) if view.has_seen(plot) else "an unseen number"


def _placing(view: View, move: Move, name: Namer) -> str:
    plot, crop = move.plot, name(view.crop(move.plot))
    left = view.missing(plot) - 1
    then = f"{crop} then needs {left} more." if left else f"That fills {crop}."
    if move.kind == Kind.PLAY_WILD:
        return f"Earns nothing. {then}"
    bonus = view.harvest_bonus(plot) + view.seed_bonus(plot, move.seed_type)
    return f"Will earn {_harvest(view, plot)}{f', plus {bonus}' * bool(bonus)}. {then}"


def explain(view: View, move: Move, name: Namer) -> str:
    """An Event says nothing here, and so shows its card."""
    if move.kind in (Kind.PLACE, Kind.MOVE_SEED, Kind.PLAY_WILD):
        return _placing(view, move, name)
    if move.kind == Kind.LOOK:
        is_known = view.has_seen(move.plot)
        return f"You know that it is {view.harvest(move.plot)}." if is_known else "Only you see it."
    if move.kind == Kind.SWAP_HARVESTS:
        first, second = _harvest(view, move.other_plot), _harvest(view, move.plot)
        return f"Plot {move.target} will pay {first}, and plot {move.amount} will pay {second}."
    if move.kind == Kind.SWAP_CROPS:
        mine, theirs = name(view.crop(move.plot)), name(view.crop(move.other_plot))
        return f"You get {theirs} for {mine}. Seeds go along, and Harvest cards stay."
    if move.is_combo:
        does = _EVENTS["Extra Seed" if move.kind == Kind.COMBO_EXTRA_SEED else "Crop Swap"]
        return f"Discard both. {does}"
    return "Seeds not placed go back on your deck, and full crops are scored." * move.is_pass
