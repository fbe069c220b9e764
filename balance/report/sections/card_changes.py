"""Each card's worth before and after a change, and whether its kind has become more even."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from balance.report import wording as say
from balance.report.card_words import TITLES, legend
from balance.report.document import Rows, Table
from balance.report.stakes import WINS, Stakes, stakes_of
from balance.runs.storage.manifest import GameInfo
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS, Verdict, judge
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.standings import Peers, gap_between, peers_in, spread_among, unevenness

_TERMINAL_ROWS = 8


class CardMove(NamedTuple):
    name: str
    figure: str
    before: Estimate
    after: Estimate
    change: Estimate
    stakes: Stakes
    unit: float

    @property
    def size(self) -> float:
        """A card that has come or gone counts by its own worth."""
        return abs(next((e.value for e in self[4:1:-1] if e.value is not None), 0))

    def row(self) -> Rows:
        change = "new" if self.before.value is None else "gone"
        shown = change if self.change.value is None else self.stakes.gain_entry(self.change)
        return [[self.name, TITLES[self.figure], *map(self.stakes.gain_entry, self[2:4]), shown]]


def card_moves(
    game: GameInfo, before: CellResult, after: CellResult, changes: Mapping[str, Estimate]
) -> list[CardMove]:
    """The biggest first."""
    moves = []
    for peers in peers_in(game):
        figure = peers.worth(after, before)
        cards = (card.name for cell in (after, before) for card in peers.measured(cell, figure))
        for name in dict.fromkeys(cards):
            key = f"card.{name}.{figure}"
            apart = gap_between(after[key], before[key])
            change = apart if apart.value is None else changes.get(key, apart)
            moves.append(
                CardMove(
                    name, figure, before[key], after[key], change, stakes_of(after), before.unit
                )
            )
    return sorted(moves, key=lambda move: -move.size)


def clear_moves(moves: list[CardMove], table_size: int) -> list[CardMove]:
    return [
        move
        for move in moves
        if judge(move.change.over(move.unit), table_size).verdict is Verdict.MATTERS
    ]


def moves_table(title: str, moves: list[CardMove], in_terminal: bool) -> Table:
    rows = [row for move in moves for row in move.row()]
    columns = ["Card", "Figure", "Before", "After", "Change"]
    note = legend([move.figure for move in moves], moves[0].stakes if moves else WINS)
    return Table(title, columns, rows, note, (0, 2, 3) if in_terminal else (), _TERMINAL_ROWS, True)


def move_sentence(moves: list[CardMove]) -> str:
    """Of the first, and any twins of it."""
    first = moves[0]
    names = [move.name for move in moves if move[1:] == first[1:]]
    before, after = (first.stakes.number(each.value, "+") for each in first[2:4])
    return (
        f"The biggest move is for {say.listed(names, 3)}: from {before} to {after} extra "
        f"{first.stakes.units}, {TITLES[first.figure].lower()}."
    )


def spreads(peers: Peers, figure: str, *cells: CellResult) -> list[Estimate]:
    by_cell = ((cell, peers.measured(cell, figure)) for cell in cells)
    return [spread_among(c, cards, figure) if cards else Estimate(None) for c, cards in by_cell]


def evenness_sentences(
    game: GameInfo, before: CellResult, after: CellResult, looks: int = 1
) -> Iterator[str]:
    for peers in peers_in(game):
        if (figure := peers.worth(after, before)) in ("", CHOICE):
            continue
        old, new = (unevenness(c, peers.measured(c, figure), figure) for c in (before, after))
        change = gap_between(new, old)
        was, now = (each.value or 0 for each in spreads(peers, figure, before, after))
        is_clear = abs(change.value or 0) > (normal_quantile(looks) + 1) * (change.error or 1)
        if is_clear and abs(now - was) > max(SIZE_THAT_MATTERS * before.unit / 4, was / 6):
            stakes = stakes_of(after)
            yield (
                f"The {peers.title} are {'more' if now < was else 'less'} even: a typical one is "
                f"{stakes.number(now)} {stakes.units.removesuffix(' games')} from their average, "
                f"against {stakes.number(was)} before."
            )
