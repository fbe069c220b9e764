"""What the studio remembers of a game besides its draft: what was picked, and finished studies."""

from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from balance.errors import BadInput, RunFailed
from balance.files import read_text, write_together
from balance.studio.workspace import inside, memory_file

MOST_GAMES = 10_000_000


class Finished(BaseModel):
    title: str
    ended: datetime
    cards: str
    """The fingerprint of the cards and settings that it studied."""
    told: str = ""
    """Why it stopped early, and what it kept."""
    run: str = ""
    report: str = ""
    worth: dict[str, dict[str, Any]] = {}
    """As the table of cards shows it, by card."""


class Memory(BaseModel):
    format: Literal[1] = 1
    players: int | None = None
    strategy: str = ""
    n: int | None = Field(default=None, ge=1, le=MOST_GAMES)
    seat: int = 1
    studies: list[Finished] = []

    @classmethod
    def of(cls, game: str) -> "Memory":
        """It holds none of the designer's work, so one that cannot be read is begun again."""
        with suppress(BadInput, ValidationError):
            return cls.model_validate_json(read_text(inside(memory_file(game))))
        return cls()

    def keep_for(self, game: str) -> None:
        with suppress(BadInput, RunFailed):
            write_together({inside(memory_file(game)): self.model_dump_json(indent=1).encode()})
