"""From a seed to a game with one flaw."""

import csv
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from benchmarks.flaws.hosts import HOSTS, Host, patched, with_field, with_keywords, with_opening

STRONG, WEAK, DEAD_LINE = "a card far too good", "a card far too poor", "a dead line of cards"
HEAD_START, ROLE, STALL, NONE = "a head start", "a dominant role", "a way to stall", "no flaw"
Row = dict[str, str]


@dataclass(frozen=True)
class Case:
    seed: int
    host: Host
    kind: str
    names: tuple[str, ...] = ()
    """The cards, seat or role that have the flaw."""
    cells: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By card and column."""
    rules: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{self.seed} {self.host.name}, {self.kind}: {', '.join(self.names)}".rstrip(": ")

    def lay_out(self, folder: Path) -> None:
        self.host.lay_out(folder, self.rules, self.changes)
        for sheet in folder.glob("*cards/*.csv"):
            rows = _rows(sheet)
            for row in rows:
                row |= {c: str(v) for (name, c), v in self.cells.items() if name == row["name"]}
            with sheet.open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, [*rows[0]])
                writer.writeheader()
                writer.writerows(rows)


def _rows(sheet: Path) -> list[Row]:
    with sheet.open(encoding="utf-8", newline="") as file:
        return [*csv.DictReader(file)]


Planter = Callable[[Case, random.Random], Case]


def _card(column: str, least: int, most: int, among: str = "", sheet: str = "cards") -> Planter:
    """Moves one card's number by so much. `among` is a word that its row must hold."""

    def plant(case: Case, chance: random.Random) -> Case:
        rows = [
            row
            for row in _rows(case.host.sheet(sheet))
            if among in ",".join(row.values()) and row[column] and int(row["copies"])
            if int(row[column]) + most >= 0 and "Starter" not in row["name"]
        ]
        row = chance.choice(rows)
        value = max(int(row[column]) + chance.randint(least, most), 0)
        return replace(case, names=(row["name"],), cells={(row["name"], column): value})

    return plant


def _line(least: int, most: int, *words: str) -> Planter:
    def plant(case: Case, chance: random.Random) -> Case:
        word, more = chance.choice(words), chance.randint(least, most)
        rows = [
            row
            for row in _rows(case.host.sheet("cards"))
            if word in (row["tags"], row["type"]) and row["type"] != "Charter"
        ]
        cells = {(row["name"], "cost"): int(row["cost"]) + more for row in rows}
        return replace(case, names=tuple(row["name"] for row in rows), cells=cells)

    return plant


def _head_start(purse: str, least: int, most: int) -> Planter:
    def plant(case: Case, chance: random.Random) -> Case:
        seat, amount = chance.randrange(2), chance.randint(least, most)
        rules = with_opening(case.host.rules, f"table.players[{seat}].{purse} += {amount}")
        return replace(case, names=(f"seat {seat + 1}",), rules=rules)

    return plant


def _by_setting(setting: str, usual: int, least: int, most: int) -> Planter:
    """A value for each seat fits only one player count, so the case is for two players."""

    def plant(case: Case, chance: random.Random) -> Case:
        seat, values = chance.randrange(2), [usual, usual]
        values[seat] += chance.randint(least, most)
        return replace(case, names=(f"seat {seat + 1}",), changes={setting: values})

    return plant


def _role(purse: str, least: int, most: int) -> Planter:
    def plant(case: Case, chance: random.Random) -> Case:
        roles = "Baker", "Cooper", "Mason", "Tanner"
        best, amount = chance.randrange(len(roles)), chance.randint(least, most)
        role = "def role(rules, table, player):\n    return player.role\n\n\nclass Player("
        rules = with_opening(
            with_field(patched(case.host.rules, "class Player(", role), "role"),
            f"first = table.roll({len(roles)})",
            "for player in table.players:",
            f"    player.role = (first + player.seat) % {len(roles)}",
            f"    player.{purse} += {amount} * (player.role == {best})",
        )
        return replace(
            case, names=(roles[best],), rules=with_keywords(rules, f"roles={roles}, role=role")
        )

    return plant


def _better_keeper(case: Case, chance: random.Random) -> Case:
    role, oil = chance.randrange(3), [4, 3, 3]
    oil[role] += chance.randint(4, 6)
    rules = patched(case.host.rules, "OIL_FROM = [4, 3, 3]", f"OIL_FROM = {oil}")
    return replace(case, names=(("Keeper", "Mason", "Sailor")[role],), rules=rules)


def _option(*lines: str) -> Planter:
    """Begins every turn with these lines."""

    def plant(case: Case, _chance: random.Random) -> Case:
        turn = "def turn(rules, table, me):\n"
        more = "".join(f"    {line}\n" for line in lines)
        return replace(case, rules=patched(case.host.rules, turn, turn + more))

    return plant


_RESTOCK = _option(
    'if table.discards and me.may("restock the deck"):',
    "    table.discards.move_all_to(table.deck)",
    "    table.deck.shuffle()",
)
_HAGGLE = _option(
    'while table.market and table.deck and me.may("send back the oldest ware"):',
    "    table.market.move_at(0, table.deck, under=True)",
    "    table.deck.draw(table.market)",
)
_TIDY = _option('while me.may("tidy the bench"):', "    me.deck.shuffle()")
PLANTERS: list[tuple[str, str, Planter]] = [
    ("guilds", STRONG, _card("points", 5, 8, "Building")),
    ("wharf", WEAK, _card("cost", 4, 6, "Building")),
    ("bazaar", HEAD_START, _head_start("points", 8, 16)),
    ("picnic", STRONG, _card("points", 2, 4)),
    ("guilds", DEAD_LINE, _line(4, 6, "Mine", "Attack", "Civic")),
    ("tinkers", ROLE, _role("points", 3, 6)),
    ("bazaar", STALL, _RESTOCK),
    ("growing-season", STRONG, _card("harvest", 7, 10, sheet="crops")),
    ("tinkers", STRONG, _card("cost", -4, -3)),
    ("pig", HEAD_START, _by_setting("start_points", 0, 15, 30)),
    ("guilds", WEAK, _card("cost", 6, 8, "Action")),
    ("farmers", STRONG, _card("points", 5, 7, "Market")),
    ("wharf", ROLE, _role("coins", 3, 6)),
    ("bazaar", STRONG, _card("value", 5, 9)),
    ("courtship", HEAD_START, _head_start("points", 1, 2)),
    ("guilds", STALL, _HAGGLE),
    ("wharf", STRONG, _card("points", 4, 6, "Building")),
    ("tinkers", WEAK, _card("cost", 4, 6)),
    ("growing-season", HEAD_START, _by_setting("start_coins", 3, 2, 4)),
    ("guilds", STRONG, _card("cost", -6, -4, "Building")),
    ("lighthouse", ROLE, _better_keeper),
    ("picnic", WEAK, _card("points", -3, -2)),
    ("alibi", HEAD_START, _head_start("points", 2, 4)),
    ("three-seeds", STRONG, _card("amount", 6, 9, sheet="events")),
    ("wharf", STALL, _HAGGLE),
    ("guilds", WEAK, _card("cost", 6, 8, "Building")),
    ("farmers", HEAD_START, _by_setting("start_points", 10, 2, 4)),
    ("guilds", DEAD_LINE, _line(4, 6, "Action", "Farm", "Mine")),
    ("bazaar", WEAK, _card("value", -4, -2)),
    ("guilds", ROLE, _role("coins", 3, 6)),
    ("tinkers", STALL, _TIDY),
    ("growing-season", WEAK, _card("price", 5, 7, sheet="crops")),
    ("wharf", HEAD_START, _head_start("coins", 2, 4)),
    ("three-seeds", HEAD_START, _by_setting("start_points", 0, 3, 6)),
    ("wharf", STRONG, _card("cost", -5, -3, "Building")),
    ("guilds", HEAD_START, _head_start("coins", 2, 4)),
    ("guilds", DEAD_LINE, _line(7, 9, "Mine", "Attack")),
    ("guilds", DEAD_LINE, _line(7, 9, "Farm", "Action")),
]
KEPT_SEEDS = range(2 * len(PLANTERS) + 1, 4 * len(PLANTERS), 2)
"""One for each planter. Once a change is made with their outcomes in mind, keep later ones."""


def planted(seed: int) -> Case:
    """Even and odd seeds go through the same games and kinds of flaw."""
    host, kind, plant = PLANTERS[seed // 2 % len(PLANTERS)]
    return plant(Case(seed, HOSTS[host], kind), random.Random(seed))
