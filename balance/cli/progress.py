"""A progress bar with the rate and the time left. It stays off when output is not a terminal."""

import sys

from rich import progress as bars
from rich.text import Text

from balance.cli.output import tell
from balance.report.terminal import plain_console
from balance.runs.running import Progress


class _Rate(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        return Text(f"{task.speed:,.0f} games/s" if task.speed else "")


class Bar(Progress):
    def __init__(self) -> None:
        self._bar: bars.Progress | None = None

    def note(self, message: str) -> None:
        tell(message)

    def begin(self, title: str, games: int) -> None:
        if sys.stderr.isatty():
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
            self._task = self._bar.add_task(title, total=games)
            self._bar.start()

    def advance(self, games: int) -> None:
        if self._bar:
            self._bar.advance(self._task, games)

    def end(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
