"""The units of work. Their bounds depend on the deal number alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from balance.runs.storage.manifest import CardExperiment, CellInfo

GAMES, PRICE, PATHS, DRAWS = "games", "price", "paths", "draws"
EXPERIMENTS, PICKS, PAIRS = "experiments", "picks", "pairs"
ALTERNATIVES, FAILURES = "alternatives", "failures"
CHOICES, CHANCE, MORE_DEALT = "choices", "chance", "more-dealt"
TABLES = {
    GAMES: (GAMES, "counts", "rounds", PATHS, DRAWS, CHOICES, MORE_DEALT),
    CHANCE: (CHANCE,),
    PRICE: (PRICE,),
    "cards": (EXPERIMENTS, FAILURES),
    PICKS: (PICKS, FAILURES),
    ALTERNATIVES: (ALTERNATIVES, FAILURES),
    PAIRS: (PAIRS, FAILURES),
}
"""What each kind of block stores. It always has the first."""
T = TypeVar("T")
FEWEST_REPEATS = 8
"""A game that comes out alike this often is taken to have no chance in it."""
CARDS_A_PART = 8
_SMALLEST, _USUAL, _LARGEST = 128, 16_384, 65_536
_LARGEST_FROM = 1 << 24
_GAMES_A_CARD = {"cards": 3, PICKS: 2}
_PAIRS_A_PART = 512
_BATCHES_A_BLOCK, _LONG_BATCH = 64, 64


def _size_at(start: int) -> int:
    """Small at first, so that short or slow runs still use every core; then larger."""
    if start >= _LARGEST_FROM:
        return _LARGEST
    next_power_of_two = 2 ** start.bit_length()
    return min(max(next_power_of_two // 4, _SMALLEST), _USUAL)


def bounds_around(deal: int) -> tuple[int, int]:
    """Those of the whole block that holds this deal."""
    start = deal - deal % _size_at(deal)
    return start, start + _size_at(start)


def bounds(deals: int) -> Iterator[tuple[int, int]]:
    start = 0
    while start < deals:
        stop = min(start + _size_at(start), deals)
        yield start, stop
        start = stop


def batches(start: int, stop: int) -> range:
    """The first deal of each of a block's batches. Draws are stored as sums over these."""
    deals = _size_at(start) // _BATCHES_A_BLOCK
    # By then there are batches enough for any interval, so fewer are kept.
    return range(start, stop, deals * (2 if deals >= _LONG_BATCH else 1))


@dataclass(frozen=True)
class Block:
    cell: int
    part: str
    """`games`, `price` or `chance`; or, for a few cards each, `cards-K`, `picks-K`,
    `alternatives-K` or `pairs-K`."""
    start: int
    stop: int
    cards: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    detailed: bool = False
    pairs: tuple[tuple[int, int], ...] = ()
    sources: tuple[tuple[int, ...], ...] = ()
    skipped: tuple[CardExperiment, ...] = ()

    @property
    def kind(self) -> str:
        return self.part.partition("-")[0]

    @property
    def name(self) -> str:
        part = "" if self.part == GAMES else f"{self.part}-"
        return f"{part}cell-{self.cell:03}-deal-{self.start:012}"

    def most_games(self, rotations: int) -> int:
        """Bans and picks replay only the games that they could change, so fewer may be played."""
        a_card = _GAMES_A_CARD.get(self.kind, 1) - len(self.skipped)
        a_deal = 1 + a_card * len(self.cards) + len(self.pairs)
        a_deal = {PRICE: len(self.steps), CHANCE: 2 + len(self.sources)}.get(self.part, a_deal)
        return a_deal * (self.stop - self.start) * rotations


def _parts(kind: str, items: Sequence[T], size: int) -> Iterator[tuple[str, tuple[T, ...]]]:
    for first in range(0, len(items), size):
        yield f"{kind}-{first // size:03}", tuple(items[first : first + size])


def blocks_at(cell: CellInfo, start: int, stop: int) -> list[Block]:
    """Every part of one range of deals."""
    blocks = [Block(cell.cell, GAMES, start, stop, detailed=start < cell.detail_deals)]
    stop = min(stop, cell.experiment_deals)
    if stop <= start:
        return blocks
    if cell.handicap_steps:
        blocks.append(Block(cell.cell, PRICE, start, stop, steps=tuple(cell.handicap_steps)))
    if cell.sources:
        sources = tuple(map(tuple, cell.sources.values()))
        blocks.append(Block(cell.cell, CHANCE, start, stop, sources=sources))
    for part, cards in _parts("cards", cell.studied, CARDS_A_PART):
        blocks.append(Block(cell.cell, part, start, stop, cards, skipped=(*cell.skipped,)))
    for kind, numbers in ((PICKS, cell.picked), (ALTERNATIVES, cell.valued_from(start))):
        for part, cards in _parts(kind, numbers, CARDS_A_PART):
            blocks.append(Block(cell.cell, part, start, stop, cards))
    for part, pairs in _parts(PAIRS, cell.pairs, _PAIRS_A_PART):
        cards = tuple(sorted({card for pair in pairs for card in pair}))
        blocks.append(Block(cell.cell, part, start, stop, cards, pairs=pairs))
    return blocks


def most_games(cell: CellInfo, deals: int | None = None) -> int:
    """In the cell's first deals, or in all of them, experiments included."""
    blocks = blocks_at(cell, 0, cell.deals if deals is None else deals)
    return sum(block.most_games(cell.rotations) for block in blocks)


def blocks_of(cell: CellInfo) -> Iterator[Block]:
    """In order of their deals. They end early if the cell is cut short meanwhile."""
    for start, stop in bounds(cell.deals):
        if start >= cell.deals:
            return
        yield from blocks_at(cell, start, stop)
