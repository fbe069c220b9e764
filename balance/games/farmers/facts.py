"""What a player can work out from the sheet before the game. Only `view.rules` offers it."""

from balance.games.farmers.cards import FarmCard, matcher_of
from balance.games.farmers.prepare import prepare, resources_in
from balance.games.farmers.settings import Settings
from balance.games.farmers.state import Rules
from balance.kit import CARD_ROWS, Setup, Wide, by_card, field, listing


class Facts(Rules):
    deck_size = field(int)
    has_twins = field(bool)
    income = by_card(int)
    """What each card does to the points of a match's owner, when played to good purpose. An
    Overhead's is below 0."""
    own_income = others_income = by_card(int)
    """The same, if its player owns the match, and if an opponent does."""
    reach = by_card(float)
    """The share of the deck's Resources that each card targets."""
    paid_by = by_card(listing(CARD_ROWS))
    """The cards with an `income` that target each Permanent."""
    demand = by_card(Wide)
    """Each Permanent's income if the whole deck were played."""


def prepare_with_facts(facts: Facts, setup: Setup[Settings]) -> None:
    prepare(facts, setup)
    matcher, cards = matcher_of(setup.cards), setup.cards.of(FarmCard)
    facts.deck_size, resources = sum(card.copies for card in cards), resources_in(cards)
    facts.has_twins = any(card.copies > 1 for card in cards)
    for card in cards:
        sign = -1 if card.type == "Overhead" else 1
        own, others = (sign * points for points in facts.points_for[card.number])
        facts.own_income[card.number], facts.others_income[card.number] = own, others
        income = others if card.type == "Overhead" else own
        targets = matcher.hit_by(card)
        facts.income[card.number] = income
        facts.reach[card.number] = resources_in(targets) / max(resources, 1)
        for target in targets:
            if income:
                facts.paid_by[target.number].add(card.number)
                facts.demand[target.number] += income * card.copies
