"""The units of work. Their bounds depend on the deal number alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.runs.manifest import CellInfo

GAMES, PRICE = "games", "price"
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


def blocks_of(cell: CellInfo) -> Iterator[Block]:
    """In order of their deals. They end early if the cell is cut short meanwhile."""
    for start, stop in bounds(cell.deals):
        if start >= cell.deals:
            return
        yield from blocks_at(cell, start, stop)
