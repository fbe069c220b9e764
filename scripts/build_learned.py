"""Trains the shipped `learned` players afresh, for the games named or for all three."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from balance.api.call import Call
from balance.api.runner import driving
from balance.cli.progress import Bar
from balance.players.learned.strategy import Learned
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import Combination
from balance.runs.scenario import Variant
from balance.studies.learn.plan import LearningPlan
from balance.studies.learn.run import Learner
from scripts.trimming import trimmed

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


class Course(NamedTuple):
    setups: list[tuple[int, str]]
    """As players and mode. The first has half of the play."""
    budget: int
    most_drift: float
    """That trimming may cause. With more, Growing Season's is weaker at three or four players."""
    to_mend: int
    """A second budget, in which it learns to do without what was trimmed."""


COURSES = {
    "farmers": Course([(n, "printed") for n in range(2, 9)], 2_000_000, 0.003, 0),
    "growing-season": Course(_IN_GROWING_SEASON, 1_500_000, 0.06, 900_000),
    "three-seeds": Course([(n, "printed") for n in range(2, 5)], 560_000, 0.02, 300_000),
}
_WEIGHTS = Path("strategies/learned.npz")


def _call(game: str, **options: Any) -> tuple[Call, LearningPlan]:
    setups: list[Combination] = [
        (players, mode, Variant(set=_MODES[mode]), {}) for players, mode in COURSES[game].setups
    ]
    call = Call("learn", None, {"game": game, "n": 10_000, "seed": 1, "progress": Bar()} | options)
    return call, LearningPlan(call.request, setups=setups)


def _train(game: str, **options: Any) -> None:
    call, plan = _call(game, **options)
    call.run(Learner(plan), driving(call.request.scenario, None, call.progress)).show()


def _trim(game: str, most_drift: float, budget: int) -> None:
    _, plan = _call(game, strategy="learned")
    assert isinstance(plan.start, Learned)
    cells = [*map(LoadedCell, plan.practice.cell_specs)]
    _WEIGHTS.write_bytes(trimmed(cells, plan.start, most_drift).to_bytes())
    if budget:
        _train(game, strategy="learned", budget=budget)


def build(game: str) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _train(game, budget=COURSES[game].budget)
        _trim(game, COURSES[game].most_drift, COURSES[game].to_mend)
        for file in (_WEIGHTS, _WEIGHTS.with_suffix(".toml")):
            shutil.copy(file, STRATEGIES / game)


if __name__ == "__main__":
    for name in sys.argv[1:] or COURSES:
        build(name)
