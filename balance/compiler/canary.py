"""A function that must compile. If it does not, the fault is not in a designer's code."""

from balance.kit.core.primitives import local, mix
from balance.kit.core.records import Record, field, pile
from balance.kit.core.small_set import numbers_below


class _Cage(Record):
    seeds = field(int)
    cards = pile(8)

    @property
    def weight(self) -> int:
        return self.seeds + len(self.cards)


def sing(first: int, second: int, _third: int, _fourth: int) -> int:
    cage = local(_Cage)
    for number in numbers_below(first):
        cage.cards.add(number * second)
    for card in cage.cards.different():
        cage.seeds += cage.cards.count(card)
    return mix(cage.weight, 0)
