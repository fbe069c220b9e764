"""Constructed positions of 3 Seeds, and the decisions of whole games. Plots count from 1 here."""

from support import Position, game_named, player_for

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Player, Simulator, schedule_of
from balance.games.three_seeds import Seed
from balance.games.three_seeds.plots import add_seed
from balance.kit.core.primitives import address_of, call, record_at
from balance.kit.core.records import copy_of
from balance.kit.state import Moves

GAME = game_named("three-seeds")
SMALL = "Crop A1"
"""Strength, bonus 1. It needs 1 Time, 2 Money and 1 Labor."""
LARGE = "Dynamite Dandelions"
"""Speed, bonus 3. It needs 2 Time, 2 Money and 3 Labor."""
END = "end the turn"


class Scene(Position):
    """Nobody holds an Event, plot 1 has the small crop, and the others have large ones."""

    def __init__(self, players=2, values=(6, 2, 3, 5), **changes):
        super().__init__("three-seeds", players, {"start_events": 0, **changes})
        table = self.table
        for plot in range(self.rules.plots):
            self.plant(plot + 1, LARGE if plot else SMALL)
            table.harvest_deck.add(table.harvests[plot].card)
        for plot in range(self.rules.plots):
            table.harvests[plot].card = self.card(f"Harvest {values[plot]}")
            table.harvest_deck.remove(table.harvests[plot].card)

    def plant(self, plot, name):
        crop = self.table.crops[plot - 1]
        crop.card = self.card(name)
        for seed_type in Seed:
            crop.open_slots[seed_type] = self.rules.needs[crop.card][seed_type]

    def peek(self, seat, *plots):
        for plot in plots:
            self.table.harvests[plot - 1].seen_on[seat] = 1

    def sow(self, plot, seat, *seeds):
        """Move seeds from a seat's deck to a crop."""
        mover, self.table.seat = self.table.seat, seat
        for seed in map(self.card, seeds):
            self.table.areas[seat].deck.remove(seed)
            add_seed(self.rules, self.table, plot - 1, seed)
        self.table.seat = mover

    def hold(self, seat, *events):
        self.fill(self.table.events[seat], *events)

    def begin(self, *seeds, events=(), look=1):
        """Start the next turn with these seeds on top of the deck, and look at a plot."""
        deck = self.table.areas[self.table.seat].deck
        for seed in map(self.card, seeds):
            deck.remove(seed)
        for seed in map(self.card, seeds):
            deck.add(seed)
        if events:
            self.hold(self.table.seat, *events)
        self.start_turn()
        if look:
            self.play(f"look at plot {look}")

    def idle(self, turns):
        for _ in range(turns):
            self.begin()
            self.play(END)

    def offered(self, start):
        return {wording for wording in self.moves() if wording.startswith(start)}

    def keep_crops(self, count):
        """Leave this many cards in the Crop deck."""
        while len(self.table.crop_deck) > count:
            self.table.crop_deck.pop()

    @property
    def points(self):
        return list(self.table.points)[: self.rules.players]

    @property
    def scores(self):
        return [GAME.score(self.rules, self.table, seat) for seat in range(self.rules.players)]


def nearly_done(players=2, events=(), **changes):
    """Seat 1 is to place. Plot 1 is worth 6 and lacks only Time; seat 2 has two Money on it."""
    scene = Scene(players, **changes)
    scene.sow(1, 1, "Money", "Money")
    scene.sow(1, 0, "Labor")
    scene.begin("Time", "Time", "Money", events=events)
    return scene


def decisions(spec, players, deals, changes=None):
    """The rules, and for each game its decisions, each a copy of the table and the move made."""
    rules = GAME.make_rules(GAME.make_setup([spec] * players, changes or {}))
    inner, made = player_for(GAME, spec), []

    def watch(rules_at, table_at, moves_at, _who):
        chosen = call(inner.record.choose, rules_at, table_at, moves_at, address_of(inner.record))
        table = copy_of(record_at(GAME.table, table_at))
        made[-1].append((table, GAME.move(rules, table, record_at(Moves, moves_at).packed[chosen])))
        return chosen

    pointer, watcher, simulator = (
        FunctionPointer(watch, "", compiled=False),
        PlayerRecord(),
        Simulator(GAME),
    )
    watcher.choose = pointer.address
    for deal in range(deals):
        made.append([])
        simulator.play([rules], [Player(watcher)] * players, 0, schedule_of([deal], 1, players))
    return rules, made
