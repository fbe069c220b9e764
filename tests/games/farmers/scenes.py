"""Constructed Farmers positions."""

from support import Position

from balance.games.farmers.state import Phase

CROPS = ["Corn", "Wheat", "Tomatoes", "Apples", "Cotton"]
ANIMALS = ["Cows", "Sheep", "Goats", "Pigs", "Bees"]


class Scene(Position):
    """A turn just begun, with only the cards named. With no `deck`, nothing has been drawn."""

    def __init__(self, hand=(), farms=((), ()), changes=None, points=(), deck=(), seat=0):
        super().__init__("farmers", len(farms), changes)
        self.table.seat = seat
        self.fill(self.table.deck, *deck)
        for each, farm in enumerate(farms):
            self.fill(self.table.hands[each], *(hand if each == seat else ()))
            own = self.table.farms[each]
            for card in map(self.card, farm):
                is_resource = self.rules.phase[card] == Phase.PLANT
                (own.resources if is_resource else own.improvements).add(card)
        for each, amount in enumerate(points):
            self.table.points[each] = amount
        self.start_turn()

    @property
    def points(self):
        return list(self.table.points)[: self.rules.players]

    @property
    def offered(self):
        """The legal moves but the pass."""
        return set(self.moves()) - {"pass"}

    def hand(self, seat=0):
        return sorted(self.names(self.table.hands[seat]))

    def farm(self, seat):
        farm = self.table.farms[seat]
        return sorted(self.names(farm.resources) + self.names(farm.improvements))


def plant(name, replacing=""):
    return f"plant {name}, replacing {replacing}" if replacing else f"plant {name}"
