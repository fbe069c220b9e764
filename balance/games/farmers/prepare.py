"""The rules record, made from the settings and the sheets."""

from balance.games.farmers.cards import RESOURCES, FarmCard, matcher_of
from balance.games.farmers.settings import Settings
from balance.games.farmers.state import EACH_TURN, MAX_FARM, Does, Ending, Phase, Rules
from balance.kit import ON_PLAY, BadInput, Setup

_PHASE_OF = {
    "Improvement": Phase.IMPROVEMENT,
    "Crop": Phase.PLANT,
    "Animal": Phase.PLANT,
    "Setback": Phase.SETBACK,
    "Market": Phase.MARKET,
    "Overhead": Phase.OVERHEAD,
}
_DEEPEST_DEBT = -100_000
_UNAFFORDABLE = 2**31 - 1


def prepare(rules: Rules, setup: Setup[Settings]) -> None:
    settings, cards = setup.settings, setup.cards.of(FarmCard)
    _check_deck(settings, cards, setup.players)
    for seat, points in enumerate(setup.by_seat("start_points", _DEEPEST_DEBT * settings.debt)):
        rules.start_points[seat] = points
    rules.ending = Ending[settings.ending.upper()]
    rules.keep_excess = settings.over_limit == "keep"
    rules.cheapest_resource = min(
        (card.price for card in cards if card.copies and card.type in RESOURCES),
        default=_UNAFFORDABLE,
    )
    earners = (c for c in cards if c.copies and _gains_points(rules, c.number))
    rules.cheapest_income = min([rules.cheapest_resource, *(card.price for card in earners)])
    matcher = matcher_of(setup.cards)
    for card in cards:
        rules.phase[card.number], rules.cost[card.number] = _PHASE_OF[card.type], card.price
        rules.points_for[card.number][0] = (card.points or 0) * (card.who != "opponents")
        rules.points_for[card.number][1] = (card.points or 0) * (card.who != "me")
        rules.aimless[card.number] = not card.targets
        adds_nothing = card.type == "Improvement" and not card.targets
        rules.count[card.number] = 0 if adds_nothing else 1 if card.count is None else card.count
        for target in matcher.hit_by(card):
            rules.hits[card.number][target.number] = True
            rules.hit_by[target.number].add(card.number)


def _gains_points(rules: Rules, card: int) -> bool:
    return any(rules.effects.total(card, Does.GAIN, when) for when in (ON_PLAY, EACH_TURN))


def resources_in(cards: list[FarmCard]) -> int:
    return sum(card.copies for card in cards if card.type in RESOURCES)


def _check_deck(settings: Settings, cards: list[FarmCard], players: int) -> None:
    size = sum(card.copies for card in cards)
    if size == 0:
        raise BadInput("The deck has no cards.")
    if settings.start_hand * players > size:
        raise BadInput(
            f"Setting start_hand: a deck of {size} cannot deal {settings.start_hand} cards to each "
            f"of {players} players. The most is {size // players}."
        )
    resources = resources_in(cards)
    improvements = [card for card in cards if card.type == "Improvement"]
    slots = sum(card.copies * (1 if card.count is None else card.count) for card in improvements)
    largest = min(resources, settings.farm_size + slots) + sum(c.copies for c in improvements)
    if largest > MAX_FARM:
        raise BadInput(
            f"A farm could reach {largest} cards, which is over the limit of {MAX_FARM}."
        )
