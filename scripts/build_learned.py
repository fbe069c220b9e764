"""Trains the shipped `learned` players afresh, for the games named or for all three."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import balance
from balance.cli.progress import Bar

STRATEGIES = Path(__file__).resolve().parents[1] / "strategies"
_STARS = {"advanced_tools": True, "advanced_upgrades": True}
_MODES = {
    "printed": {},
    "fishing": {"side_deck": "fishing"},
    "quick": {"board": "quick", "mine": "plus"} | _STARS,
    "long": {"board": "long", "side_deck": "fishing"} | _STARS,
}
# The first player count and mode get half of the games.
COURSES: dict[str, dict[str, Any]] = {
    "farmers": {"players": [2, 3, 4, 5, 6, 7, 8], "budget": 1_200_000},
    "growing-season": {
        "players": [2, 1, 3, 4],
        "variants": {name: {"set": settings} for name, settings in _MODES.items()},
        "budget": 750_000,
    },
    "three-seeds": {"players": [2, 3, 4], "budget": 280_000},
}


def build(game: str) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        balance.learn(game=game, n=10_000, seed=1, progress=Bar(), **COURSES[game]).show()
        shutil.copytree(
            "strategies",
            STRATEGIES / game,
            ignore=shutil.ignore_patterns("*_endless.*"),
            dirs_exist_ok=True,
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or COURSES:
        build(name)
