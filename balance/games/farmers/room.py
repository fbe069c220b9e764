"""Whether Resources fit on a farm. Slots are not tied to cards, so this is a matching problem."""

from balance.games.farmers.state import FARM_ROOM, Farm, Rules
from balance.kit import NO_CARD, Row, uncleared

_ROOM = FARM_ROOM + 1
_FREE = -1
_UNSEEN = -2


def fits(
    rules: Rules, farm: Farm, resource: int, improvement: int = NO_CARD, without: int = NO_CARD
) -> bool:
    """Whether a farm is within its limit with one more Resource, and these other changes."""
    beyond = len(farm.resources) + (without == NO_CARD) - rules.farm_size
    if beyond <= 0:
        return True
    if beyond > farm.improvements.total(rules.count) + rules.count[improvement]:
        return False
    # Nearly always it is settled by two bounds: each Improvement takes all that suits it, or just
    # what is left if those before it took what it could have used.
    suiting = _suiting(rules, farm, improvement, resource, without)
    least = most = min(rules.count[improvement], suiting)
    for building in farm.improvements:
        suiting = _suiting(rules, farm, building, resource, without)
        least += max(0, min(rules.count[building], suiting - least))
        most += min(rules.count[building], suiting)
    if least < beyond <= most:
        return housed(rules, farm, resource, improvement, without) >= beyond
    return least >= beyond


def _suiting(rules: Rules, farm: Farm, building: int, added: int, removed: int) -> int:
    hits = rules.hits[building]
    return farm.resources.matches(building) + hits[added] - hits[removed]


def excess(rules: Rules, farm: Farm, without: int = NO_CARD) -> int:
    """How many Resources the farm has no room for, leaving one out if asked."""
    beyond = len(farm.resources) - (without != NO_CARD) - rules.farm_size
    return max(0, beyond - housed(rules, farm, NO_CARD, NO_CARD, without)) if beyond > 0 else 0


def housed(rules: Rules, farm: Farm, resource: int, improvement: int, without: int) -> int:
    """The most Resources that Improvements can hold at once."""
    cards, homes = uncleared(_ROOM), uncleared(_ROOM)
    buildings = uncleared(_ROOM)
    count = len(farm.resources) + 1
    for position in range(count):
        cards[position] = farm.resources[position] if position < count - 1 else resource
        homes[position] = _FREE
    if without != NO_CARD:
        cards[farm.resources.index(without)] = NO_CARD
    total = 0
    for building in range(len(farm.improvements) + 1):
        is_built = building < len(farm.improvements)
        buildings[building] = farm.improvements[building] if is_built else improvement
        for _ in range(rules.count[buildings[building]]):
            if not _house_one_more(rules, cards, homes, count, buildings, building):
                break
            total += 1
    return total


def _house_one_more(
    rules: Rules, cards: Row[int], homes: Row[int], count: int, buildings: Row[int], start: int
) -> bool:
    """Fill a slot of `start`, moving Resources between Improvements if that is what it takes."""
    # A breadth-first search for an augmenting path. `gives[b]` is the Resource that b would give
    # up, and `gives_to[b]` the Improvement that would take it.
    queue, gives = uncleared(_ROOM), uncleared(_ROOM)
    gives_to = uncleared(_ROOM)
    for building in range(start):
        gives[building] = _UNSEEN
    queue[0], gives[start], head, tail = start, _FREE, 0, 1
    while head < tail:
        building, head = queue[head], head + 1
        for position in range(count):
            if not rules.hits[buildings[building]][cards[position]]:
                continue
            home = homes[position]
            if home == _FREE:
                homes[position] = building
                while building != start:
                    homes[gives[building]] = gives_to[building]
                    building = gives_to[building]
                return True
            if gives[home] == _UNSEEN:
                gives[home], gives_to[home] = position, building
                queue[tail], tail = home, tail + 1
    return False
