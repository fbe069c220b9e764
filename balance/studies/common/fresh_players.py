"""Puts learned players that know a game in place of those that are out of date, or untaught."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
_TEACHING_SHARE, _TEACHING_SECONDS, _MOST_TAUGHT = 0.55, 100.0, 40_000_000
_TAUGHT_A_SECOND, _TAUGHT_A_GAME, _FEWEST_TAUGHT = 120_000, 30, 200_000
"""Decisions. The second is for each game of a budget."""
_MOST_FOR_A_DECK = 0.04
"""Of a timed study, in which a player may catch up with a dozen decks."""
TEACHING, CATCHING_UP = "Teaching a player", "Catching up"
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


def _in_place_of(stored: Learned, fresh: Learned, **facts: object) -> Fresh:
    facts["caught_up_from"] = stored.digest
    return fresh.content, learned_info(fresh).model_copy(update=facts)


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
        self._teaching, self._most_for_a_deck = _TEACHING_SECONDS, _MOST_TAUGHT
        self._most_taught = _MOST_TAUGHT
        self._taught: dict[str, Learned] = {}
        self._known: dict[tuple[str, Edition, int], Fresh] = {}
        """By the stored player, the edition and the player count."""

    def allow(self, seconds: float | None, budget: int | None) -> None:
        """What the whole study may take, where that is known."""
        self._most_taught = min((budget or _MOST_TAUGHT) * _TAUGHT_A_GAME, _MOST_TAUGHT)
        if seconds:
            self._most_for_a_deck = _rounded(seconds * _MOST_FOR_A_DECK * _DECISIONS_A_SECOND)
            self._amount = 0, _rounded(seconds * _SHARE_OF_TIME * _DECISIONS_A_SECOND)
            self._teaching = round(seconds * _TEACHING_SHARE, -1) or seconds * _TEACHING_SHARE

    def practise_for(self, decisions: int) -> None:
        self._amount = 0, min(decisions, self._most_for_a_deck)

    def go_on_as_stored(self, plan: Plan, stored: Manifest, folder: Path) -> None:
        """A run that is resumed keeps the players that it began with."""

        def kept(cell: CellInfo, player: Learned, place: int) -> Fresh | None:
            digest, spec = cell.lineup[place].hash, plan.cell_specs[cell.cell]
            if not (info := stored.learned.get(digest)) or info.caught_up_from != player.digest:
                return None
            content = checked_weights(weights_file(folder, digest), stored.game.name, player.base)
            self._known[player.digest, _edition(spec), cell.players] = content, info
            return content, info

        for cell in stored.cells if plan.learners else ():
            _seat(plan, cell.cell, partial(kept, cell))
        plan.catches_up = False

    def seat_in(self, plan: Plan, progress: Progress) -> None:
        if not plan.learners:
            return
        model = plan.lender or plan
        for player in model.learners:
            self._catch_up(player, model, progress)
        plan.catches_up = False
        for cell, like in zip(range(len(plan.cell_specs)), cycle(model.cell_specs)):
            _seat(plan, cell, partial(self._known_at, like))
            if plan.lender:  # It is not meant to know each trial's edits.
                plan.manifest.cells[cell].caveats = []

    def _known_at(self, cell_spec: CellSpec, player: Learned, _place: int) -> Fresh | None:
        known = self._known.get((player.digest, _edition(cell_spec), len(cell_spec.lineup)))
        taught = self._taught.get(player.digest)
        return known or (_in_place_of(player, taught) if taught else None)

    def _catch_up(self, stored: Learned, plan: Plan, progress: Progress) -> None:
        """In every cell if in any, so that no side of a comparison has had more practice."""
        seated = [
            (cell, spec)
            for cell, spec in zip(plan.manifest.cells, plan.cell_specs, strict=True)
            if any(each.digest == stored.digest for each in _learned_in(spec))
        ]
        editions = defaultdict[Edition, dict[int, CellSpec]](dict)
        for cell, spec in seated:
            editions[_edition(spec)].setdefault(cell.players, spec)
        player = stored
        if stored.is_untaught:
            player = self._teach(stored, [*next(iter(editions.values())).values()], progress)
        changes = defaultdict[Edition, list[str]](list)
        unknown = ["it did not record its rules"] * (not player.weights.header.setups[-1].rules)
        for cell, spec in seated:
            changes[_edition(spec)] += (
                player.changes_in(spec.source, plan.setups[cell.cell]) or unknown
            )
        if not any(changes.values()):
            return
        if not any(self._amount):
            games = sum(most_games(cell) for cell, _ in seated)
            self._amount = _rounded(games * _SHARE_OF_GAMES / len(editions)), _FEWEST_DECISIONS
        for key, cells in editions.items():
            if any((stored.digest, key, count) not in self._known for count in cells):
                met = [*dict.fromkeys(changes[key])]
                fresh = self._trained(player, [*cells.values()], met, progress)
                more = fresh.weights.header.games - player.weights.header.games
                known = _in_place_of(stored, fresh, games_catching_up=more, changes=met)
                self._known |= {(stored.digest, key, count): known for count in cells}

    @contextmanager
    def _telling(
        self, progress: Progress, title: str, note: str
    ) -> Iterator[Callable[[int, int], None]]:
        """It says nothing if the player comes from the cache."""
        told, last = -1, 0.0

        def tell(games: int, in_all: int) -> None:
            nonlocal told, last
            if told < 0:
                progress.note(note)
                progress.begin(title, in_all)
            progress.revise(title, max(in_all, games))
            progress.advance(games - max(told, 0))
            self.seconds += time.monotonic() - last if last else 0
            told, last = games, time.monotonic()

        yield tell
        progress.end()

    def _teach(self, pupil: Learned, cells: list[CellSpec], progress: Progress) -> Learned:
        """Once in a command. It catches up with any other cards or settings, as others do."""
        from balance.training.teaching import Schooling, taught

        if pupil.digest not in self._taught:
            decisions = min(int(self._teaching * _TAUGHT_A_SECOND), self._most_taught)
            schooling = Schooling(max(decisions, _FEWEST_TAUGHT), self._teaching)
            note = (
                f"{cells[0].source.load().title} has no learned player, so one is taught first. "
                "It is kept until you change the game."
            )
            with self._telling(progress, TEACHING, note) as tell:
                found = taught(pupil, cells, schooling, self._jobs, progress.note, tell)
            self._taught[pupil.digest] = found
        return self._taught[pupil.digest]

    def _trained(
        self, player: Learned, cells: list[CellSpec], changes: list[str], progress: Progress
    ) -> Learned:
        from balance.training.catching_up import Amount, caught_up

        why = "; ".join(changes) or "both sides of a comparison get the same practice"
        note, amount = f"{player.name} is catching up first: {why}.", Amount(*self._amount)
        with self._telling(progress, CATCHING_UP, note) as tell:
            return caught_up(player, cells, amount, self._jobs, progress.note, tell)
