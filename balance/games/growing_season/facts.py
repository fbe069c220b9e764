"""What a player can work out from the sheets before the game. Only `view.rules` offers it."""

from statistics import fmean

from balance.games.growing_season.cards import Crop, Tool, Upgrade
from balance.games.growing_season.prepare import prepare
from balance.games.growing_season.settings import Settings
from balance.games.growing_season.side_decks import pet_pay
from balance.games.growing_season.state import MAX_LEVEL, Rules
from balance.kit import Setup, by_card, field, row


class Facts(Rules):
    mean_level = mean_payout = mean_price = field(float)
    """Over the crops in play."""
    mean_side_pay = mean_symbols = mean_pet_pay = field(float)
    """Over the mine, or the fish."""
    starter = by_card(bool)
    mean_value = by_card(float)
    to_gather = by_card(row(int, MAX_LEVEL + 1))
    """`to_gather[crop][n]` is all the gathering still to come after n waterings."""
    jobs = by_card(int)
    """1 for a tool that waters, 2 for one that harvests, and 3 for both."""


def prepare_with_facts(facts: Facts, setup: Setup[Settings]) -> None:
    prepare(facts, setup)
    crops, payouts = facts.crops, {crop.number: crop.payout for crop in setup.cards.of(Crop)}
    facts.mean_level = fmean(facts.level[crop] for crop in crops)
    facts.mean_payout = fmean(payouts[crop] for crop in crops)
    facts.mean_price = fmean(facts.price[crop] for crop in crops)
    facts.mean_side_pay = fmean(facts.pays[card] for card in facts.side_cards)
    facts.mean_symbols = fmean(facts.symbols[card] for card in facts.side_cards)
    facts.mean_pet_pay = fmean(pet_pay(facts, card) for card in facts.side_cards)
    for card in setup.cards:
        facts.starter[card.number] = card.group == "Starter"
        if isinstance(card, Crop):
            for square in range(len(card.gathering)):
                facts.to_gather[card.number][square] = sum(card.gathering[square:])
        elif isinstance(card, Tool):
            facts.jobs[card.number] = (card.waters > 0) + 2 * (card.harvests > 0)
        elif isinstance(card, Upgrade):
            facts.mean_value[card.number] = fmean(card.values or [0])
