"""The units of work. Their bounds depend on the deal number alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.runs.manifest import CellInfo

GAMES, PRICE, PATHS = "games", "price", "paths"
TABLES = {GAMES: (GAMES, "counts", "rounds", PATHS), PRICE: (PRICE,), "cards": ("experiments",)}
"""What each kind of block stores. It always has the first."""
FEWEST_REPEATS = 8
"""A game that comes out alike this often is taken to have no chance in it."""
CARDS_A_PART = 8
_SMALLEST, _USUAL, _LARGEST = 128, 16_384, 65_536
_LARGEST_FROM = 1 << 24
_GAMES_A_CARD = 3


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


@dataclass(frozen=True)
class Block:
    cell: int
    part: str
    """`games`, `price`, or `cards-K` for the experiments on a few cards."""
    start: int
    stop: int
    cards: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    detailed: bool = False

    @property
    def name(self) -> str:
        part = "" if self.part == GAMES else f"{self.part}-"
        return f"{part}cell-{self.cell:03}-deal-{self.start:012}"

    def most_games(self, rotations: int) -> int:
        """Bans replay only the games that they could change, so fewer may be played."""
        a_deal = len(self.steps) if self.part == PRICE else 1 + _GAMES_A_CARD * len(self.cards)
        return a_deal * (self.stop - self.start) * rotations


def blocks_at(cell: CellInfo, start: int, stop: int) -> list[Block]:
    """Every part of one range of deals."""
    blocks = [Block(cell.cell, GAMES, start, stop, detailed=start < cell.detail_deals)]
    stop = min(stop, cell.experiment_deals)
    if stop <= start:
        return blocks
    if cell.handicap_steps:
        blocks.append(Block(cell.cell, PRICE, start, stop, steps=tuple(cell.handicap_steps)))
    for first in range(0, len(cell.studied), CARDS_A_PART):
        cards = tuple(cell.studied[first : first + CARDS_A_PART])
        blocks.append(Block(cell.cell, f"cards-{first // CARDS_A_PART:03}", start, stop, cards))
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
