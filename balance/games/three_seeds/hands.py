"""The seeds that a player draws for a turn."""

from balance.games.three_seeds.state import SEED_TYPE_COUNT, SEEDS_DRAWN, Area, Note, Rules, Table
from balance.kit import note


def draw_seeds(rules: Rules, table: Table, area: Area) -> None:
    area.put_back = 0
    for _ in range(SEEDS_DRAWN):
        if len(area.deck):
            seed = area.deck.pop()
            area.hand.add(seed)
            area.in_hand[rules.seed_type[seed]] += 1
            note(table, Note.DRAWS_SEED, table.seat, seed)


def take_seed(rules: Rules, area: Area, seed: int) -> None:
    area.hand.pull(seed)
    area.in_hand[rules.seed_type[seed]] -= 1


def put_seeds_back(rules: Rules, area: Area) -> None:
    """On top, so all of them are drawn again and their order does not matter."""
    area.put_back = len(area.hand)
    area.hand.move_all_to(area.deck)
    count_hand(rules, area)


def count_hand(rules: Rules, area: Area) -> None:
    for seed_type in range(SEED_TYPE_COUNT):
        area.in_hand[seed_type] = 0
    for seed in area.hand:
        area.in_hand[rules.seed_type[seed]] += 1
