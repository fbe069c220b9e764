"""How a study tells whoever is waiting for it."""

from pathlib import Path


class Progress:
    """Hears how a run is going. This one says nothing; the command line draws a bar."""

    def note(self, message: str) -> None: ...

    def foresee(self, seconds: float, games: int = 0) -> None:
        """What is left of the whole study. Without `games`, it goes by the clock."""

    def begin(self, title: str, games: int) -> None: ...

    def revise(self, title: str, games: int) -> None:
        """What was begun has another title now, or another length."""

    def advance(self, games: int) -> None: ...

    def end(self) -> None: ...

    def keep(self, run: Path, report: Path | None) -> None:
        """The study has stopped early, and this is what it leaves."""
