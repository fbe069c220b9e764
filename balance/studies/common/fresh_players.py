"""Puts learned players that have caught up with a game in place of those that are out of date."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

from balance.players.learned.strategy import Learned, checked_weights
from balance.players.strategies import Strategy
from balance.runs.cell_spec import CellSpec
from balance.runs.manifest_parts import caveats_of, learned_info, strategy_info
from balance.runs.plan import Plan
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import CellInfo, LearnedInfo, Manifest
from balance.runs.storage.store import weights_file
from balance.studies.common.progress import Progress

_SHARE_OF_GAMES, _FEWEST_DECISIONS = 0.03, 500_000
"""A game of practice takes about four times as long as one that is only played."""
_SHARE_OF_TIME, _DECISIONS_A_SECOND = 0.12, 250_000
Edition = tuple[str, tuple[tuple[str, str], ...]]
"""Settings and sheets."""
Fresh = tuple[bytes, LearnedInfo]


def _edition(cell_spec: CellSpec) -> Edition:
    return cell_spec.settings, cell_spec.sheets


def _learned_in(cell_spec: CellSpec) -> Iterator[Learned]:
    return (each.habit for each in cell_spec.lineup if isinstance(each.habit, Learned))


def _rounded(count: float) -> int:
    """To a power of two, so that studies of about one size find each other's players cached."""
    return 1 << max(int(count).bit_length() - 1, 0)


def as_in_run(strategy: Strategy, digest: str, manifest: Manifest, folder: Path) -> Strategy:
    """With the weights that the run holds for the strategy of that hash, if it holds any."""
    info, habit = manifest.learned.get(digest), strategy.habit
    file = weights_file(folder, digest)
    if not (info and isinstance(habit, Learned) and (info.caught_up_from or file.exists())):
        return strategy
    content = checked_weights(file, manifest.game.name, habit.base)
    return strategy.with_habit(replace(habit, content=content))


def _seat(plan: Plan, cell: int, change: Callable[[Learned, int], Fresh | None]) -> None:
    """`change` is given each learned player of a cell, and its place in the line-up."""
    cell_spec, manifest = plan.cell_specs[cell], plan.manifest
    lineup = [*cell_spec.lineup]
    for place, before in enumerate(cell_spec.lineup):
        if isinstance(habit := before.habit, Learned) and (fresh := change(habit, place)):
            lineup[place] = now = before.with_habit(replace(habit, content=fresh[0]))
            manifest.players[now.digest], manifest.sources[now.digest] = fresh[0], now.sources
            manifest.learned[now.digest] = fresh[1]
    plan.cell_specs[cell] = replace(cell_spec, lineup=(*lineup,))
    manifest.cells[cell].lineup = [*map(strategy_info, lineup)]
    manifest.cells[cell].caveats = caveats_of(cell_spec.source, plan.setups[cell], lineup)


class FreshPlayers:
    """For one command. Whoever catches up in it gets as much practice as the first did."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs, self._amount = jobs, (0, 0)
        self.seconds = 0.0
        """Of practice so far."""
        self._known: dict[tuple[str, Edition, int], Fresh] = {}
        """By the stored player, the edition and the player count."""

    def allow(self, seconds: float) -> None:
        """For a study that goes by time."""
        self._amount = 0, _rounded(seconds * _SHARE_OF_TIME * _DECISIONS_A_SECOND)

    def go_on_as_stored(self, plan: Plan, stored: Manifest, folder: Path) -> None:
        """A run that is resumed keeps the players that it began with."""

        def kept(cell: CellInfo, player: Learned, place: int) -> Fresh | None:
            digest, spec = cell.lineup[place].hash, plan.cell_specs[cell.cell]
            if not (info := stored.learned.get(digest)) or info.caught_up_from != player.digest:
                return None
            content = checked_weights(weights_file(folder, digest), stored.game.name, player.base)
            self._known[player.digest, _edition(spec), cell.players] = content, info
            return content, info

        for cell in stored.cells if plan.catches_up else ():
            _seat(plan, cell.cell, partial(kept, cell))
        plan.catches_up = False

    def seat_in(self, plan: Plan, progress: Progress) -> None:
        if not plan.catches_up or not any(next(_learned_in(e), None) for e in plan.cell_specs):
            return
        model = plan.unedited or plan
        stored = {each.digest: each for spec in model.cell_specs for each in _learned_in(spec)}
        for player in stored.values():
            self._catch_up(player, model, progress)
        plan.catches_up = False
        for cell, like in zip(range(len(plan.cell_specs)), cycle(model.cell_specs)):
            _seat(plan, cell, partial(self._known_at, like))
            if plan.unedited:  # It is not meant to know each trial's edits.
                plan.manifest.cells[cell].caveats = []

    def _known_at(self, cell_spec: CellSpec, player: Learned, _place: int) -> Fresh | None:
        return self._known.get((player.digest, _edition(cell_spec), len(cell_spec.lineup)))

    def _catch_up(self, player: Learned, plan: Plan, progress: Progress) -> None:
        """In every cell if in any, so that no side of a comparison has had more practice."""
        editions = defaultdict[Edition, dict[int, CellSpec]](dict)
        changes, games = defaultdict[Edition, list[str]](list), 0
        unknown = ["it did not record its rules"] * (not player.weights.header.setups[-1].rules)
        for cell, spec in zip(plan.manifest.cells, plan.cell_specs, strict=True):
            if any(each.digest == player.digest for each in _learned_in(spec)):
                editions[_edition(spec)].setdefault(cell.players, spec)
                found = player.changes_in(spec.source, plan.setups[cell.cell])
                changes[_edition(spec)] += found or unknown
                games += most_games(cell)
        if not any(changes.values()):
            return
        if not any(self._amount):
            self._amount = _rounded(games * _SHARE_OF_GAMES / len(editions)), _FEWEST_DECISIONS
        for key, cells in editions.items():
            if any((player.digest, key, count) not in self._known for count in cells):
                met = [*dict.fromkeys(changes[key])]
                fresh = self._trained(player, [*cells.values()], met, progress)
                self._known |= {(player.digest, key, count): fresh for count in cells}

    def _trained(
        self, player: Learned, cells: list[CellSpec], changes: list[str], progress: Progress
    ) -> Fresh:
        from balance.training.catching_up import Amount, caught_up

        told, last = -1, 0.0

        def tell(games: int, in_all: int) -> None:
            nonlocal told, last
            if told < 0:
                why = "; ".join(changes) or "the other side of the comparison does so too"
                progress.note(f"{player.name} is catching up first: {why}.")
                progress.begin("Catching up", in_all)
            progress.advance(games - max(told, 0))
            self.seconds += time.monotonic() - last if last else 0
            told, last = games, time.monotonic()

        fresh = caught_up(player, cells, Amount(*self._amount), self._jobs, progress.note, tell)
        progress.end()
        more = fresh.weights.header.games - player.weights.header.games
        facts = {"caught_up_from": player.digest, "games_catching_up": more, "changes": changes}
        return fresh.content, learned_info(fresh).model_copy(update=facts)
