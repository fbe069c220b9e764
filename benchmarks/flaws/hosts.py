"""The games that flaws are planted in. Each is first made as fair as it can be."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

ROOT = Path(__file__).parents[2]
SHEETS = Path(__file__).with_name("sheets")
"""What `balance rebalance` made of each host's cards, when run until it had no more to edit."""
_DESIGNS, _EXAMPLES = ROOT / "benchmarks/designs", ROOT / "docs/examples"
_GAME = "GAME = kit.Game("
_BY_LOT = "table.players[table.roll(rules.players) - 1].go_first()"
_STANDING = """\
def standing(rules, table, player):
    return score(rules, table, player) + player.lot / 1000


"""


def patched(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise ValueError(f"a host no longer has exactly one {old!r}")
    return text.replace(old, new)


def with_opening(text: str, *statements: str) -> str:
    """With more to do once the game is set up."""
    earlier = re.search(r"setup=(\w+),\s*", text)
    name = f"{earlier[1] if earlier else 'setup'}_and_more"
    body = [f"{earlier[1]}(rules, table)", *statements] if earlier else statements
    function = "\n    ".join([f"def {name}(rules, table):", *body])
    text = patched(text, earlier[0], "") if earlier else text
    return with_keywords(patched(text, _GAME, f"{function}\n\n\n{_GAME}"), f"setup={name}")


def with_field(text: str, name: str) -> str:
    player = "class Player(kit.Player):\n"
    return patched(text, player, f"{player}    {name} = kit.field(int)\n")


def with_keywords(text: str, keywords: str) -> str:
    return patched(text, _GAME, f"{_GAME}\n    {keywords},")


@dataclass(frozen=True)
class Host:
    name: str
    folder: Path | None = None
    """Where its rules are, unless it is shipped."""
    starts_by_lot: bool = False
    """Whether a roll is to say who goes first, which makes its seats fair."""
    breaks_ties: bool = False
    """By a roll."""
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rules(self) -> str:
        text = (self.folder / f"{self.name}.py").read_text("utf-8") if self.folder else ""
        text = with_opening(text, _BY_LOT) if self.starts_by_lot else text
        if not self.breaks_ties:
            return text
        text = with_field(patched(text, _GAME, _STANDING + _GAME), "lot")
        text = with_opening(
            text, "for player in table.players:", "    player.lot = table.roll(100)"
        )
        return with_keywords(text, "standing=standing")

    @property
    def printed_sheets(self) -> Path:
        shipped = ROOT / "balance/games" / self.name.replace("-", "_") / "sheets"
        return self.folder / f"{self.name}-cards" if self.folder else shipped

    def sheet(self, name: str) -> Path:
        fair = SHEETS / self.name / f"{name}.csv"
        return fair if fair.exists() else self.printed_sheets / fair.name

    @property
    def player_counts(self) -> str:
        most = re.search(r"max_players=(\d)", self.rules)
        return ",".join(map(str, range(2, int(most[1]) + 1 if most else 3)))

    def lay_out(self, folder: Path, rules: str = "", changes: Mapping[str, Any] = {}) -> None:
        """As a designer's workspace, with `game.toml` for the scenario and the cards in `cards`."""
        folder.mkdir(parents=True, exist_ok=True)
        scenario: dict[str, Any] = {"game": self.name, "set": {**self.settings, **changes}}
        if self.folder:
            (folder / f"{self.name}.py").write_text(rules or self.rules, "utf-8")
        if self.printed_sheets.is_dir():
            scenario["cards"] = "cards"
            (folder / "cards").mkdir(exist_ok=True)
            for sheet in (*self.printed_sheets.glob("*.csv"), *(SHEETS / self.name).glob("*.csv")):
                shutil.copyfile(sheet, folder / "cards" / sheet.name)
            if self.folder:
                shutil.copytree(folder / "cards", folder / f"{self.name}-cards", dirs_exist_ok=True)
        (folder / "game.toml").write_text(tomlkit.dumps(scenario), "utf-8")


HOSTS = {
    host.name: host
    for host in (
        Host("guilds", _DESIGNS, starts_by_lot=True),
        Host("courtship", _DESIGNS, starts_by_lot=True),
        Host("wharf", _EXAMPLES, starts_by_lot=True),
        Host("tinkers", _EXAMPLES, starts_by_lot=True),
        Host("bazaar", _EXAMPLES, starts_by_lot=True),
        Host("alibi", _EXAMPLES, starts_by_lot=True),
        Host("picnic", _EXAMPLES, breaks_ties=True),
        Host("lighthouse", _EXAMPLES),
        Host("farmers", settings={"ending": "end_of_round"}),
        Host("growing-season"),
        Host("three-seeds"),
        Host("pig"),
    )
}
