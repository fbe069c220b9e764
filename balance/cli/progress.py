"""A progress bar with the rate and the time left. In a log, a line now and then instead."""

import contextlib
import sys
import time
from collections.abc import Iterator

from rich import progress as bars
from rich.text import Text

from balance.cli.output import Stopped, tell
from balance.compiler.target import Headway
from balance.engine.function_pointers import compiles_watched
from balance.plurals import counted
from balance.report.terminal import plain_console
from balance.studies.common.progress import Progress
from balance.text import inert

SECONDS_BETWEEN_LINES = 10


class _Rate(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        return Text(f"{task.speed:,.0f} games/s" if task.speed else "")


class Bar(Progress):
    is_showing = False
    """A terminal has room for one moving line."""

    def __init__(self) -> None:
        self._bar: bars.Progress | None = None
        self._title, self._games, self._done = "", 0, 0
        self._last_line = time.monotonic()

    def note(self, message: str) -> None:
        tell(message)
        self._last_line = time.monotonic()

    def begin(self, title: str, games: int) -> None:
        self._title, self._games, self._done = title, games, 0
        if games and sys.stderr.isatty():
            name = bars.TextColumn("{task.description}", markup=False)
            columns = (
                name,
                bars.BarColumn(None),
                bars.TaskProgressColumn(),
                _Rate(),
                bars.TimeRemainingColumn(),
            )
            self._bar = bars.Progress(
                *columns,
                console=plain_console(stderr=True),
                transient=True,
                expand=True,
                refresh_per_second=4,
            )
            self._task = self._bar.add_task(inert(title), total=games)
            self._bar.start()
            Bar.is_showing = True

    def revise(self, title: str, games: int) -> None:
        self._title, self._games = title, games
        if self._bar:
            # A new total makes the bar forget its rate, so a small change is not passed on.
            is_new = abs(games - (self._bar.tasks[0].total or 0)) > games / 20
            self._bar.update(self._task, description=inert(title), total=games if is_new else None)

    def advance(self, games: int) -> None:
        self._done += games
        if self._bar:
            self._bar.advance(self._task, games)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self.note(f"{self._title}: {self._done:,} of {self._games:,} games.")

    def end(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar, Bar.is_showing = None, False


class CompileLine:
    """A `CompileWatcher`. Nobody knows beforehand how much there is, so it counts what is done."""

    def __init__(self) -> None:
        self._line: bars.Progress | None = None
        self._last_line: float | None = None

    def __call__(self, title: str, headway: Headway | None) -> None:
        if not headway:
            if self._line:
                self._line.stop()
            self._line = self._last_line = None
            return
        done = (
            f"{counted(headway.functions, 'function')} read, "
            f"{headway.routines_done} of {counted(headway.routines, 'part')} finished"
        )
        self._last_line = self._last_line or time.monotonic()
        if self._line or (sys.stderr.isatty() and not Bar.is_showing):
            self._draw(done)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            tell(f"Compiling {title}: {done}.")
            self._last_line = time.monotonic()

    def _draw(self, done: str) -> None:
        if not self._line:
            columns = bars.SpinnerColumn("line"), "{task.description}", bars.TimeElapsedColumn()
            self._line = bars.Progress(*columns, console=plain_console(stderr=True), transient=True)
            self._task = self._line.add_task(done, total=None)
            self._line.start()
        self._line.update(self._task, description=done)


@contextlib.contextmanager
def working() -> Iterator[None]:
    """Keeps what a strategy prints out of the answer, and an interruption's message from Typer."""
    try:
        with contextlib.redirect_stdout(sys.stderr), compiles_watched(CompileLine()):
            yield
    except KeyboardInterrupt as interruption:
        raise Stopped(str(interruption) or "Interrupted.") from None
