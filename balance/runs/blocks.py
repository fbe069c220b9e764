"""The units of work. Their bounds depend on the deal number alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.runs.manifest import CellInfo

GAMES, PRICE = "games", "price"
CARDS_A_PART = 8
_SMALLEST, _USUAL, _LARGEST, _LARGEST_FROM = 128, 16_384, 65_536, 1 << 24


def bounds(deals: int) -> Iterator[tuple[int, int]]:
    """Small at first, so that short or slow runs still use every core; then larger."""
    start = 0
    while start < deals:
        size = min(max(1 << start.bit_length() >> 2, _SMALLEST), _USUAL)
        stop = min(start + (_LARGEST if start >= _LARGEST_FROM else size), deals)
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
        a_deal = {GAMES: 1, PRICE: len(self.steps)}.get(self.part, 1 + 3 * len(self.cards))
        return a_deal * (self.stop - self.start) * rotations


def blocks_at(cell: CellInfo, start: int, stop: int) -> list[Block]:
    """Every part of one range of deals."""
    blocks = [Block(cell.cell, GAMES, start, stop, detailed=start < cell.detail_deals)]
    stop = min(stop, cell.experiment_deals)
    if start < stop and cell.handicap_steps:
        blocks.append(Block(cell.cell, PRICE, start, stop, steps=tuple(cell.handicap_steps)))
    for first in range(0, len(cell.studied) if start < stop else 0, CARDS_A_PART):
        cards = tuple(cell.studied[first : first + CARDS_A_PART])
        blocks.append(Block(cell.cell, f"cards-{first // CARDS_A_PART:03}", start, stop, cards))
    return blocks


def blocks_of(cell: CellInfo) -> Iterator[Block]:
    for start, stop in bounds(cell.deals):
        yield from blocks_at(cell, start, stop)
