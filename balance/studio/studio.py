"""The studio's state, which every tab shares. `actions.py` has all that a tab can do to it."""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from balance.engine.function_pointers import Notify, silent
from balance.errors import BadInput, in_words
from balance.players.strategies import Strategy
from balance.plurals import counted
from balance.stats.metrics.results import Results
from balance.studio import panels, studies
from balance.studio.event_stream import EventStream
from balance.studio.figures import Figures, bought_worth
from balance.studio.jobs import Job, Jobs
from balance.studio.live import Live, Reply
from balance.studio.open_game import OpenGame
from balance.studio.studies import Asked, Order
from balance.studio.workspace import likeliest_game


class Studio:
    def __init__(self, cores: int | None = None) -> None:
        self.stream, self._cores = EventStream(), cores
        self.jobs = Jobs(lambda: self.stream.post(**panels.of_jobs(self.jobs)))
        self._open_games: dict[str, OpenGame] = {}
        self._opened: OpenGame | None = None
        self.lock, self._seat_lock = threading.RLock(), threading.Lock()
        self._latest: Reply | None = None
        self._teaching: dict[str, tuple[str, Job]] = {}
        """By game: the rules that were last taught unasked, and that job."""
        self._drawing = ThreadPoolExecutor(1)
        """A study's charts must not hold up an edit."""
        self._step, self._is_closing = 0, False
        self._live = Live(self._tell_figures, cores)
        self.stream.post(**panels.of_jobs(self.jobs))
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
        self._is_closing, running = True, self.jobs.all[:1]
        self.stream.close()
        self._live.close()
        for job in running:
            notify(f"Stopping {job.title}, and keeping what it has found.")
        self.jobs.close()
        return [each.news["told"] for each in running if "told" in each.news] + [
            f"Your draft of {opened.name} has {counted(opened.draft.size, 'unsaved edit')}. It is "
            f"kept in {opened.draft.file}, and will be back when you open the studio."
            for opened in self._open_games.values()
            if opened.draft.size
        ]

    def draft_changed(self) -> None:
        """Mostly by this studio itself, which needs nothing done."""
        with self.lock, suppress(BadInput):
            if not self._opened or not self._opened.draft.read_again():
                return
        self.files_changed()

    def lost_sight(self, cause: str) -> None:
        """Of the files, so the figures may no longer be theirs."""
        with self.lock:
            self._live.ask(None)
            failure = f"The studio cannot follow your files just now: {cause}"
            self.stream.post(
                asked={"revision": self.revision, "command": ""},
                status=panels.status(Reply(self.revision, failure=failure)),
            )

    def files_changed(self) -> None:
        with self.lock:
            if self._opened:
                with self.changing() as opened:
                    opened.read_again()
                return
            trouble = ""
            try:
                if name := likeliest_game():
                    self.open(name)
                    return
            except Exception as error:  # A designer's code can raise anything.
                trouble = in_words(error)
            self.stream.post(welcome=panels.welcome(trouble))

    @contextmanager
    def changing(self, again: bool = False) -> Iterator[OpenGame]:
        """Afterwards, whatever happened, play what there is now and tell every tab."""
        with self.lock:
            opened = self.opened
            try:
                yield opened
            finally:
                question = opened.question()
                self._live.ask(None if self._is_closing else question, again)
                asked = {"revision": self.revision, "command": question and opened.command()}
                self.stream.post(welcome="", asked=asked, **panels.of_game(opened))
                self._drawing.submit(self._tell_result)

    def _tell_result(self) -> None:
        if not self._is_closing:
            self.stream.post(result=panels.result(self.opened))

    def open(self, name: str) -> None:
        with self.lock:
            if name not in self._open_games:
                self._open_games[name] = OpenGame(name)
            self._opened, self._latest = self._open_games[name], None
            with self.changing() as opened:
                opened.read_again()
                opened.remember()
                self.stream.post(figures=None, bought=None, seat=panels.seat(opened, self._step))

    def _tell_figures(self, reply: Reply) -> None:
        if reply.revision != self.revision:
            return
        news: dict[str, Any] = {"status": panels.status(reply)}
        if reply.results and reply.of_buying:
            worth = bought_worth(reply.results, reply.is_final)
            news["bought"] = worth | {"revision": reply.revision}
        elif reply.results:
            found = Figures(reply.results, self._live.warnings, reply.is_final)
            news["figures"], self._latest = panels.figures(found, reply), reply
        self.stream.post(**news)
        if "figures" in news:
            self._teach_if_needed(reply.revision)

    def _teach_if_needed(self, revision: int) -> None:
        """Once for each version of the rules, and only when those are known to play."""
        source = (opened := self.opened).saved.source
        taught, earlier = self._teaching.get(opened.name, ("", None))
        if source.is_shipped or source.rules_key == taught:
            return
        with self.lock, suppress(BadInput, OSError):
            if revision != self.revision or not studies.needs_teaching(opened):
                return
            if earlier:
                self.jobs.cancel(earlier)
            job = self.begin(Order("learn", studies.TEACHING_MINUTES, "Teach a strong bot"))
            self._teaching[opened.name] = source.rules_key, job

    def begin(self, order: Order) -> Job:
        if self._is_closing:
            raise BadInput("The studio is closing.")
        asked = Asked(self.opened, order, self._cores)

        def on_end(job: Job) -> None:
            ending = asked.ending_of(job)
            with self.changing():
                asked.take_in(*ending)

        job = Job(self.opened.name, order.study, order.title, asked.options, on_end, order.file)
        self.jobs.add(job)
        return job

    @contextmanager
    def seated(self, step: int | None = None) -> Iterator[OpenGame]:
        """Bots may think for a while, so the rest of the page does not wait for them."""
        opened = self.opened
        with self._seat_lock:
            if step not in (None, self._step):
                raise BadInput("The game has moved on since then.")
            try:
                yield opened
            finally:
                self._step += 1
                self.stream.post(seat=panels.seat(self.opened, self._step))

    @property
    def caught_up_bots(self) -> Mapping[str, Strategy]:
        latest = self._latest
        return latest.bots if latest and latest.revision == self.revision else {}

    def live_results(self, revision: int) -> Results:
        latest = self._latest
        if not (latest and latest.results and latest.revision == revision):
            raise BadInput("Those figures have been replaced. Try again with the new ones.")
        return latest.results
