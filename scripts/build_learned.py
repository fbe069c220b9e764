"""Trains the shipped `learned` players afresh, for the games named or for all three."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from balance.api.call import Call
from balance.api.runner import driving
from balance.cli.progress import Bar
from balance.runs.planning import Combination
from balance.runs.scenario import Variant
from balance.studies.learn.plan import LearningPlan
from balance.studies.learn.run import Learner

STRATEGIES = Path(__file__).resolve().parents[1] / "strategies"
_STARS = {"advanced_tools": True, "advanced_upgrades": True}
_MODES: dict[str, dict[str, Any]] = {
    "printed": {},
    "fishing": {"side_deck": "fishing"},
    "quick": {"board": "quick", "mine": "plus"} | _STARS,
    "long": {"board": "long", "side_deck": "fishing"} | _STARS,
}
_IN_GROWING_SEASON = [
    *((2, mode) for mode in _MODES),
    *((players, mode) for players in (1, 3, 4) for mode in ("printed", "long")),
]
COURSES: dict[str, tuple[int, list[tuple[int, str]]]] = {
    "farmers": (2_000_000, [(players, "printed") for players in range(2, 9)]),
    "growing-season": (1_500_000, _IN_GROWING_SEASON),
    "three-seeds": (560_000, [(players, "printed") for players in range(2, 5)]),
}
"""A budget, and setups as (players, mode). The first setup has half of the play."""


def build(game: str) -> None:
    budget, modes = COURSES[game]
    setups: list[Combination] = [(n, mode, Variant(set=_MODES[mode]), {}) for n, mode in modes]

    options = {"game": game, "budget": budget, "n": 10_000, "seed": 1, "progress": Bar()}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        call = Call("learn", None, options)
        learner = Learner(LearningPlan(call.request, setups=setups))
        call.run(learner, driving(call.request.scenario, None, call.progress)).show()
        shutil.copytree(
            "strategies",
            STRATEGIES / game,
            ignore=shutil.ignore_patterns("*_endless.*"),
            dirs_exist_ok=True,
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or COURSES:
        build(name)
