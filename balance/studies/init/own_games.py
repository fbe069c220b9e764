"""A designer's own game: a small one to start from, and a scenario that gates any."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from balance.errors import BadInput
from balance.games import find_game
from balance.resources import shipped_folder
from balance.studies.init.forking import module_of

NEW_GAME = "new-game"
_STAND_IN = "my-game"
_SCENARIO = """\
# balance sweep scenarios/{name}.toml    plays it and writes a report
# balance check scenarios --update    records how it stands, which CI then holds it to
# balance check scenarios    says whether an edit moved the balance
format = 1
game = "{name}"
n = 100_000
"""
_GATE = """
[tolerance]
"card.*.worth" = "default"   # each card, and any new one next to its kind
"""


def new_game_files(name: str) -> Iterator[tuple[Path, bytes]]:
    def renamed(text: str) -> str:
        return (
            text.replace(module_of(_STAND_IN), "\0")
            .replace(_STAND_IN, name)
            .replace("\0", module_of(name))
        )

    template = shipped_folder("starter") / NEW_GAME
    for path in sorted(each for each in template.rglob("*") if each.suffix in (".py", ".csv")):
        place = Path(renamed(path.relative_to(template).as_posix()))
        yield place, renamed(path.read_text(encoding="utf-8")).encode()


def scenario_file(name: str, home: Path) -> tuple[Path, bytes]:
    """A game that does not load just now gets one too, with no gate on its cards."""
    text = _SCENARIO.format(name=name)
    with contextlib.suppress(BadInput):
        game = find_game(name, home).load()
        text += f"players = [{game.usual_players}]\n"
        text += _GATE * bool(game.sheets)
    return Path("scenarios", f"{name}.toml"), text.encode()
