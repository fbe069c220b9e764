"""What each seat can work out about the face-down Harvest cards."""

from balance.games.three_seeds.state import MAX_PLOTS, Rules, Table
from balance.kit import NO_CARD, rarely


def mean_unseen(rules: Rules, table: Table, seat: int, batch: int, ignored: int = 0) -> float:
    """Which cards of a batch are unaccounted for follows from the face-up discards.

    `ignored` is a set of plots whose cards count as unseen.
    """
    is_current = batch == table.harvest_batch
    total, count = table.harvest_deck_total * is_current, len(table.harvest_deck) * is_current
    for plot in range(MAX_PLOTS):
        harvest = table.harvests[plot]
        is_unseen = (harvest.seen_on[seat] == 0) | (ignored >> plot & 1 == 1)
        counts = is_unseen & (harvest.batch == batch) & (harvest.card != NO_CARD)
        total += rules.value[harvest.card] * counts
        count += counts
    return total / max(count, 1)


def appraise(rules: Rules, table: Table, seat: int) -> None:
    """Call when a seat has learnt something. Strategies ask far more often than that."""
    newest = mean_unseen(rules, table, seat, table.harvest_batch)
    for harvest in table.harvests:
        unseen = newest
        if rarely(harvest.batch != table.harvest_batch):
            unseen = mean_unseen(rules, table, seat, harvest.batch)
        number = float(rules.value[harvest.card])
        harvest.expected[seat] = number if harvest.seen_on[seat] else unseen


def appraise_for_all(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        appraise(rules, table, seat)
