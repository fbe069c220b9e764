"""A short training on a game that has changed, which is done once and then cached."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from balance.compiler.disk import cache_folder
from balance.engine.function_pointers import Notify
from balance.errors import BadInput
from balance.files import write_atomically
from balance.players.learned import choosing
from balance.players.learned.strategy import Learned
from balance.players.learned.weights import read_weights
from balance.runs.cell_spec import CellSpec, LoadedCell
from balance.training.arena import arena_for
from balance.training.course import Allowance, Course
from balance.training.starting import Start
from balance.training.trainer import Trainer

_SEED = 1 << 62
"""Far from any study's, and the same for every side of a comparison."""
_MOST_DECISIONS = 30_000_000
_UNCOMPILED = 200
"""So many times slower."""


@dataclass(frozen=True)
class Amount:
    """Whichever is more. Neither is a time, so that the same study gets the same player."""

    games: int
    decisions: int


def for_practice(cell_spec: CellSpec, player: Learned, seed: int = 0) -> CellSpec:
    """Its base holds every seat, under the labels that they had."""
    labels = [each.label for each in cell_spec.lineup]
    sides = cell_spec.source.load().sides(len(labels))
    if len({*labels}) == 1:
        labels = sides.lineup(labels[0], f"{labels[0]} too")
    lineup = tuple(replace(player.base, label=label) for label in labels)
    as_partners = bool(sides.as_partners(labels) == labels)
    rotations = 1 if len({*labels}) == 1 else len(sides.teams if as_partners else labels)
    return replace(
        cell_spec,
        lineup=lineup,
        rotations=rotations,
        as_partners=as_partners,
        seed=_SEED + seed % _SEED,
        long_run=False,
        digests=None,
    )


@cache
def _own_code() -> list[bytes]:
    folders = Path(__file__).parent, Path(choosing.__file__).parent
    return [path.read_bytes() for each in folders for path in sorted(each.glob("*.py"))]


def cache_place(*facts: object) -> Path:
    """For the player that these facts, and today's trainer, would make."""
    digest = hashlib.sha256(repr((*facts, _own_code())).encode()).hexdigest()
    return cache_folder() / "players" / digest[:32]


def _cache_file(player: Learned, cell_specs: Sequence[CellSpec], amount: Amount) -> Path:
    tables = [(e.source.rules_key, e.settings, e.sheets, e.orders.labels) for e in cell_specs]
    return cache_place(player.content, player.digest, tables, amount).with_suffix(".npz")


def _trained(
    player: Learned,
    cell_specs: Sequence[CellSpec],
    amount: Amount,
    jobs: int | None,
    notify: Notify,
    tell: Callable[[int, int], None],
) -> bytes:
    cells = [LoadedCell(for_practice(each, player), notify) for each in cell_specs]
    start = Start(cells, player.base, notify, notify).going_on_from(player.weights)
    with arena_for(cells, start.header, player.base, jobs, notify, notify) as arena:
        trainer = Trainer(arena, start)
        trainer.look_around(max(amount.games, amount.decisions // 100))
        a_game = arena.decisions_a_game * (1 if cells[0].simulator.loop.compiled else _UNCOMPILED)
        games = int(min(max(amount.games, amount.decisions / a_game), _MOST_DECISIONS / a_game))
        course = Course(trainer, Allowance(arena.games + games), player.base)
        course.catch_up(lambda in_all: tell(arena.games, in_all))
    reply = start.header.best_reply
    reply = reply and reply.model_copy(update={"is_current": False})
    return course.best.with_header(best_reply=reply).to_bytes()


def caught_up(
    player: Learned,
    cell_specs: Sequence[CellSpec],
    amount: Amount,
    jobs: int | None,
    notify: Notify,
    tell: Callable[[int, int], None],
) -> Learned:
    """With cells that differ only in their players. `tell` hears of the games so far and in all."""
    file = _cache_file(player, cell_specs, amount)
    with contextlib.suppress(OSError, BadInput):
        read_weights(content := file.read_bytes())
        return replace(player, content=content)
    content = _trained(player, cell_specs, amount, jobs, notify, tell)
    with contextlib.suppress(OSError):  # A cache that cannot be written costs only time.
        write_atomically(file, content)
    return replace(player, content=content)
