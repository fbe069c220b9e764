"""A whole training for a game that has no learned player, which is done once and then cached."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from balance.engine.function_pointers import Notify
from balance.errors import BadInput
from balance.files import write_atomically
from balance.players.learned.strategy import Learned
from balance.players.learned.weights import read_weights
from balance.runs.cell_spec import CellSpec, LoadedCell
from balance.training.arena import arena_for
from balance.training.best_reply import tested
from balance.training.catching_up import cache_place, for_practice
from balance.training.course import Allowance, Course
from balance.training.starting import Start
from balance.training.trainer import Trainer

_FOR_BEST_REPLY, _FEWEST_FOR_BEST_REPLY = 0.12, 200
_FEWEST_GAMES, _MOST_GAMES = 300, 2_000_000


class Schooling(NamedTuple):
    """The choices that it practises, so that the same study gets the same player; or, where the
    game is too slow for so many, as many as fit in the seconds."""

    decisions: int
    seconds: float


def _folder(pupil: Learned, cell_spec: CellSpec) -> Path:
    facts = cell_spec.source.rules_key, cell_spec.settings, cell_spec.sheets, cell_spec.seed
    return cache_place(pupil.digest, cell_spec.source.load().name, facts)


def _cached(pupil: Learned, cell_specs: Sequence[CellSpec], decisions: int) -> Iterator[Learned]:
    """Those that had at least as long a schooling, with these player counts, the longest first."""
    counts, files = {len(each.lineup) for each in cell_specs}, _folder(pupil, cell_specs[0])
    for file in sorted(files.glob("*.npz"), reverse=True):
        with contextlib.suppress(OSError, BadInput, ValueError):
            setups = read_weights(content := file.read_bytes()).header.setups
            if int(file.stem.partition("-")[0]) >= decisions and counts <= {
                s.players for s in setups
            }:
                yield replace(pupil, content=content)


def is_taught(pupil: Learned, cell_specs: Sequence[CellSpec]) -> bool:
    return any(_cached(pupil, cell_specs, 0))


def _trained(
    pupil: Learned,
    cell_specs: Sequence[CellSpec],
    schooling: Schooling,
    jobs: int | None,
    notify: Notify,
    tell: Callable[[int, int], None],
) -> bytes:
    cells = [LoadedCell(for_practice(each, pupil, each.seed), notify) for each in cell_specs]
    start = Start(cells, pupil.base, notify, notify).afresh(pupil.weights.header.uses_base)
    with arena_for(cells, start.header, pupil.base, jobs, notify, notify) as arena:
        trainer, share = Trainer(arena, start), 1 - _FOR_BEST_REPLY
        trainer.look_around(min(schooling.decisions / 100, 1000 * schooling.seconds))
        games = min(share * schooling.decisions / arena.decisions_a_game, _MOST_GAMES)
        games = arena.games + max(int(games), _FEWEST_GAMES * len(cells))
        course = Course(trainer, Allowance(games, share * schooling.seconds, True), pupil.base)
        course.run(lambda in_all: tell(arena.games, int(in_all / share)))
        best = course.best.with_header(was_improving=course.ending == "still improving")
        replying = max(int(arena.games * _FOR_BEST_REPLY), _FEWEST_FOR_BEST_REPLY)
        in_all = arena.games + replying
        return tested(arena, best, replying, lambda _: tell(arena.games, in_all)).to_bytes()


def taught(
    pupil: Learned,
    cell_specs: Sequence[CellSpec],
    schooling: Schooling,
    jobs: int | None,
    notify: Notify,
    tell: Callable[[int, int], None],
) -> Learned:
    """As `caught_up`, for a pupil that knows nothing yet."""
    for known in _cached(pupil, cell_specs, schooling.decisions):
        return known
    content = _trained(pupil, cell_specs, schooling, jobs, notify, tell)
    counts = "-".join(str(len(each.lineup)) for each in cell_specs)
    with contextlib.suppress(OSError):  # A cache that cannot be written costs only time.
        name = f"{schooling.decisions:012}-{counts}.npz"
        write_atomically(_folder(pupil, cell_specs[0]) / name, content)
    return replace(pupil, content=content)
