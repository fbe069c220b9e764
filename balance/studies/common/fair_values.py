"""For a card that is out of line, the price or payout that would bring it into line."""

from collections.abc import Collection, Mapping, Sequence

from balance.runs.plan import Plan
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.standings import FREE_FIGURES, peers_in
from balance.studies.common.card_numbers import CardNumber, in_order
from balance.studies.common.driver import Driver
from balance.studies.common.trials import Trials
from balance.studies.common.value_search import ChoiceSearch, FairValue, Search

SEARCH_ROUNDS, FINAL_SHARES = 5, 2
"""The last measurement gets as many deals as that many rounds of the search."""


def searches_for(
    plan: Plan,
    cell: CellResult,
    tunables: Sequence[CardNumber],
    names: Collection[str],
    edits: Mapping[str, int] | None = None,
) -> list[Search]:
    """For those of the named cards that have a number to change, and peers to be held against."""
    deck, by_card = plan.setups[0].cards.edited(edits or {}), dict[int, list[Search]]()
    for peers in peers_in(plan.manifest.game):
        if (figure := peers.worth(cell)) not in (CHOICE, *FREE_FIGURES):
            continue
        cards = peers.measured(cell, figure)
        for tunable in tunables:
            own = [cell.info.cards[card.number - 1] for card in tunable.cards]
            others = [card for card in cards if card not in own]
            is_peer = own[0] in (*cards, *peers.out_of_reach(cell))
            if others and is_peer and any(card.name in names for card in own):
                search = (ChoiceSearch if figure == CHOICE else Search)(
                    in_order(tunable, deck), own[0], figure, others, cell, edits or {}, deck
                )
                by_card.setdefault(tunable.cards[0].number, []).append(search)
    # A card's second column is for when its first can go no further the right way.
    return [
        next((each for each in options if each.next_value() != each.today), options[0])
        for options in by_card.values()
    ]


def try_values(
    driver: Driver,
    trials: Trials,
    searches: Sequence[Search],
    deals: int,
    rounds: int = SEARCH_ROUNDS,
) -> None:
    for _ in range(rounds):
        wanted = [(each, v) for each in searches if (v := each.next_value()) not in each.misses]
        played = trials.play(driver, [each.trial(v, deals) for each, v in wanted], "Trying values")
        for (each, value), (cell, *_) in zip(wanted, played, strict=True):
            each.note(value, cell)


def fair_values(
    driver: Driver, trials: Trials, searches: Sequence[Search], deals: int
) -> list[FairValue]:
    """The best of several noisy trials is flattered, so it is measured again."""
    try_values(driver, trials, searches, deals)
    last = [each.trial(each.best, FINAL_SHARES * deals) for each in searches]
    played = trials.play(driver, last, "Measuring on fresh deals")
    return [each.found(cell) for each, (cell, *_) in zip(searches, played, strict=True)]
