"""The studio's state, which every tab shares, and all that a tab can do to it."""

import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, validate_call

from balance.api.run import Run
from balance.engine.function_pointers import Notify, silent
from balance.errors import BadInput, in_words, unknown
from balance.files import read_text
from balance.games import game_names
from balance.plurals import counted
from balance.report.page import render_page
from balance.runs.scenario import Scenario
from balance.runs.storage.store import Store
from balance.stats.metrics.results import Results
from balance.studies.init.workspace import write_workspace
from balance.studies.replay.run import replay
from balance.studio import panels
from balance.studio.design import SheetCell
from balance.studio.event_stream import EventStream
from balance.studio.figures import Figures
from balance.studio.jobs import Job, Study, place_for
from balance.studio.live import Live, Reply
from balance.studio.open_game import NOW, OpenGame
from balance.studio.seat import Seat
from balance.studio.workspace import SCRATCH, inside, likeliest_game
from balance.text import listed

F = TypeVar("F", bound=Callable[..., Any])
ACTIONS: dict[str, Callable[..., Any]] = {}
"""What a tab may ask for. Each returns sentences to show there, or HTML, or nothing."""
Text = Annotated[str, Field(max_length=2000)]
_MOST_GAMES, _MOST_MINUTES = 10_000_000, 600


def action(method: F) -> F:
    ACTIONS[method.__name__] = validate_call(method)
    return method


class Studio:
    def __init__(self, jobs: int | None = None) -> None:
        self.stream, self._jobs = EventStream(), jobs
        self._open_games: dict[str, OpenGame] = {}
        self._opened: OpenGame | None = None
        self._lock, self._seat_lock = threading.RLock(), threading.Lock()
        self._latest: Reply | None = None
        self._seat: Seat | None = None
        self._step = 0
        self._live = Live(self._tell_figures, jobs)
        self.files_changed()

    @property
    def revision(self) -> int:
        return self._live.revision

    @property
    def opened(self) -> OpenGame:
        if not self._opened:
            raise BadInput("Choose a game first.")
        return self._opened

    def close(self, notify: Notify = silent) -> list[str]:
        """Returns what became of a study that was running, and of unsaved edits."""
        self.stream.close()
        open_games = [*self._open_games.values()]
        running = [opened.job for opened in open_games if opened.job and opened.job.is_running]
        for job in running:
            job.cancel()
        for job in running:
            notify(f"Stopping {job.study}, and keeping what it has found.")
            job.wait()
        self._live.close()
        return [each.news["failure"] for each in running if "failure" in each.news] + [
            f"Your draft of {opened.name} has {counted(opened.draft.size, 'unsaved edit')}. It is "
            f"kept in {opened.draft.file}, and will be back when you open the studio."
            for opened in open_games
            if opened.draft.size
        ]

    def draft_changed(self) -> None:
        """Mostly by this studio itself, which needs nothing done."""
        with self._lock, suppress(BadInput):
            if not self._opened or not self._opened.draft.read_again():
                return
        self.files_changed()

    def lost_sight(self, cause: str) -> None:
        """Of the files, so the figures may no longer be theirs."""
        with self._lock:
            self._live.ask(None)
            failure = f"The studio cannot follow your files just now: {cause}"
            self.stream.post(
                asked={"revision": self.revision, "command": ""},
                status={"revision": self.revision, "note": "", "failure": failure},
            )

    def files_changed(self) -> None:
        with self._lock:
            if self._opened:
                with self._changing() as opened:
                    opened.read_again()
                return
            trouble = ""
            try:
                if name := likeliest_game():
                    self._open(name)
                    return
            except Exception as error:  # A designer's code can raise anything.
                trouble = in_words(error)
            self.stream.post(welcome=panels.welcome(trouble))

    @contextmanager
    def _changing(self, again: bool = False) -> Iterator[OpenGame]:
        """Afterwards, whatever happened, play what there is now and tell every tab."""
        with self._lock:
            opened = self.opened
            try:
                yield opened
            finally:
                self._live.ask(question := opened.question(), again)
                self.stream.post(
                    welcome="",
                    asked={"revision": self.revision, "command": question and opened.command()},
                    controls=panels.controls(opened),
                    alerts=panels.alerts(opened),
                    sheets=panels.sheets(opened),
                    versions=panels.versions(opened),
                    fixes=panels.fixes(opened),
                )

    def _tell_figures(self, reply: Reply) -> None:
        if reply.revision != self.revision:
            return
        status = {"revision": reply.revision, "note": reply.note, "failure": reply.failure}
        if reply.results:
            found = Figures(reply.results, self._live.warnings)
            figures, self._latest = panels.figures(found, reply.revision), reply
            self.stream.post(status=status, figures=figures)
        else:
            self.stream.post(status=status)

    def _tell_job(self) -> None:
        with self._changing() if not self._is_busy else self._lock:
            self.stream.post(job=panels.job(self.opened.job))

    @property
    def _is_busy(self) -> bool:
        return bool(self.opened.job and self.opened.job.is_running)

    def _open(self, name: str) -> None:
        if name not in self._open_games:
            self._open_games[name] = OpenGame(name)
        self._opened, self._latest, self._seat = self._open_games[name], None, None
        with self._changing() as opened:
            opened.read_again()
            self.stream.post(
                figures=None,
                job=panels.job(opened.job),
                seat=panels.seat(None, self._step),
            )

    @action
    def open_game(self, game: Text) -> None:
        """In a folder that has nothing yet, this starts a workspace."""
        if game not in game_names():
            raise unknown("game", game, game_names())
        with self._lock:
            if not likeliest_game():
                write_workspace(Path())
            self._open(game)

    @action
    def choose(
        self,
        players: int | None = None,
        strategy: Text | None = None,
        n: Annotated[int, Field(ge=1, le=_MOST_GAMES)] | None = None,
    ) -> None:
        with self._changing() as opened:
            names = [each.name for each in opened.catalogue.files]
            if strategy is not None and strategy not in names:
                raise unknown("strategy", strategy, names)
            if players is not None:
                opened.game.check_players(players)
            given = {"players": players, "strategies": strategy and [strategy], "n": n}
            opened.chosen |= {key: value for key, value in given.items() if value}

    @action
    def play_again(self) -> None:
        with self._changing(again=True) as opened:
            opened.read_again()

    @action
    def edit(self, cell: SheetCell, text: Text) -> None:
        with self._changing() as opened:
            opened.draft.set(opened.saved.design, cell, text)
            opened.after = NOW

    @action
    def copy_card(self, sheet: Text, card: Text, name: Text) -> None:
        with self._changing() as opened:
            opened.draft.copy_card(opened.saved.design, sheet, card, name)

    @action
    def revert(self, cell: SheetCell) -> None:
        with self._changing() as opened:
            opened.draft.revert(opened.saved.design, cell)

    @action
    def move_edit(self, sheet: Text, card: Text, column: Text, to: Text) -> None:
        with self._changing() as opened:
            opened.draft.move(opened.saved.design, SheetCell(sheet, card, column), to)

    @action
    def discard(self) -> None:
        with self._changing() as opened:
            opened.draft.clear()

    @action
    def save(self) -> list[str]:
        with self._changing() as opened:
            return opened.save()

    @action
    def name_version(self, name: Text) -> None:
        with self._changing() as opened:
            opened.name_version(name)

    @action
    def compare(self, before: Text | None = None, after: Text = NOW) -> None:
        with self._changing() as opened:
            opened.before = opened.version(before or opened.before).key
            opened.after = NOW if after == NOW else opened.version(after).key

    @action
    def go_back(self, version: Text) -> list[str]:
        with self._changing() as opened:
            kept = opened.go_back(version)
        told = "That version is now your draft. Your files change only when you save."
        return [told, *[f'The draft that you had is kept as "{kept}".'] * bool(kept)]

    @action
    def begin(
        self,
        study: Study,
        minutes: Annotated[float, Field(gt=0, le=_MOST_MINUTES)] | None = None,
        only: Text = "",
    ) -> None:
        with self._changing() as opened:
            if self._is_busy:
                raise BadInput("One study is running already. Wait for it, or cancel it.")
            options = opened.with_one_strategy() | {"n": None, "jobs": self._jobs}
            if study == "review":  # It tries every table, with the bots that it finds best.
                options |= {"players": None, "strategies": opened.chosen.get("strategies")}
            extras = {"minutes": minutes, "only": only, "write": place_for(study, opened.game)}
            options |= {key: value for key, value in extras.items() if value}

            def propose(name: str, values: Mapping[SheetCell, str]) -> None:
                with self._lock:
                    opened.draft.propose(name, values)

            opened.job = Job(study, options, opened.cards, propose, self._tell_job)
            self.stream.post(job=panels.job(opened.job))

    @action
    def cancel(self) -> None:
        if job := self.opened.job:
            job.cancel()
            self._tell_job()

    @action
    def settle(
        self, take: bool, cell: SheetCell | None = None, text: Text | None = None
    ) -> list[str]:
        """Take or leave one proposed edit, or all of them."""
        with self._changing() as opened:
            typed = opened.draft.settle(take, cell, text)
        kept = listed(f"{each.card}'s {each.column}" for each in typed)
        return [f"Your own edits are kept, with their proposals beside them: {kept}."] * bool(typed)

    @contextmanager
    def _seated(self, step: int | None = None) -> Iterator[None]:
        """Bots may think for a while, so the rest of the page does not wait for them."""
        with self._seat_lock:
            if step is not None and (step != self._step or not self._seat):
                raise BadInput("The game has moved on since then.")
            try:
                yield
            finally:
                self._step += 1
                self.stream.post(seat=panels.seat(self._seat, self._step))

    @action
    def deal(self, seat: int) -> None:
        with self._lock:
            options = self.opened.with_one_strategy()
        with self._seated():
            self._seat = Seat(Scenario.checked(options), seat - 1)

    @action
    def move(self, step: int, move: Text) -> None:
        with self._seated(step):
            if self._seat:
                self._seat.make(move)

    @action
    def undo(self, step: int) -> None:
        with self._seated(step):
            if self._seat:
                self._seat.undo()

    @action
    def hint(self, step: int) -> None:
        with self._seated(step):
            if self._seat:
                self._seat.ask_for_hint()

    def _live_results(self, revision: int) -> Results:
        latest = self._latest
        if not (latest and latest.results and latest.revision == revision):
            raise BadInput("Those figures have been replaced. Try again with the new ones.")
        return latest.results

    def _made_by_job(self, key: str) -> Path:
        job = self.opened.job
        if not (job and job.document):
            raise BadInput("No study has finished yet.")
        return Path(job.news[key])

    @action
    def watch(self, cell: int, game: int, revision: int | None = None) -> str:
        """A game of the live figures with this revision, or else of the latest study."""
        if revision is None:
            return panels.story(replay(self._made_by_job("run"), game, cell, False, silent))
        inside(SCRATCH).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
            Store(Path(folder), self._live_results(revision).manifest).save_manifest()
            return panels.story(replay(Path(folder), game, cell, False, silent))

    @action
    def report(self, revision: int | None = None) -> str:
        """Of the live figures with this revision, or else of the latest study."""
        if revision is None:
            return read_text(self._made_by_job("report"), 100_000_000)
        return render_page(Run(self._live_results(revision)).document)
