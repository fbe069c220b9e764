"""One logged game, whatever it was logged with."""

import math
import re
from dataclasses import dataclass, field

from balance.errors import quoted
from balance.importers.sheets.cells import DASHES, read_number

_SUM = re.compile(r"[+-]?[\d.]{1,12}([+*-][\d.]{1,12}){1,200}")
NO_WINNER, UNFINISHED, NO_PLAYERS = (
    "with no winner",
    "marked as unfinished or ignored",
    "with no players",
)


@dataclass
class Logged:
    """One player of one play."""

    name: str = ""
    score: float | None = None
    has_won: bool = False
    seat: int | None = None
    """From 1, where the log says."""
    starts: bool = False


@dataclass
class Play:
    place: str
    game: str = ""
    players: list[Logged] = field(default_factory=list)
    turns: int | None = None
    says_who_won: bool = True
    """False where the log keeps only scores."""
    left_out: str = ""
    """Why it cannot be used."""
    non_players: int = 0
    """Such as a moderator or a bank, which are not among its players."""
    times: int = 1
    """How often it was played, where one entry stands for several plays."""
    problem: str = ""
    """A mistake in it, which is an error only if it is of the game in hand."""

    @property
    def scores(self) -> list[float]:
        """Everyone's, or none."""
        found = [each.score for each in self.players if each.score is not None]
        return found if len(found) == len(self.players) else []

    def seat_from_the_starter(self) -> None:
        """Logged seats may count from 0, or be places round the table. The start player is 1."""
        order = sorted({each.seat for each in self.players if each.seat is not None})
        starters = [each for each in self.players if each.starts]
        is_whole = len(order) == len(self.players)
        if not starters and is_whole and order == [*range(len(order))]:
            starters = [each for each in self.players if each.seat == 0]
        if len(starters) != 1 or (starters[0].seat == 1 and not is_whole and len(order) > 1):
            return
        first = order.index(starters[0].seat or 0) if is_whole else 0
        for each in self.players:
            each.seat = (order.index(each.seat or 0) - first) % len(order) + 1 if is_whole else None
        starters[0].seat = 1

    def by_seat(self) -> dict[int, Logged]:
        """From 1, those that are known. The last free seat goes to the last player without one."""
        count, seats = len(self.players), [each.seat for each in self.players]
        known = {
            p.seat: p
            for p in self.players
            if p.seat and p.seat <= count and seats.count(p.seat) == 1
        }
        if len(known) == count - 1:
            (free,) = {*range(1, count + 1)} - known.keys()
            known[free] = next(p for p in self.players if all(p is not q for q in known.values()))
        return known


def read_score(text: str) -> float | None:
    """A number, or a sum such as 12+9. Raises `ValueError` with a cause."""
    if not text.strip() or text.strip() in DASHES:
        return None
    written = text.replace(" ", "").removeprefix("=").replace("\u00d7", "*")
    if re.fullmatch(r".*\d[+*-]", written):  # BG Stats keeps a sum as it was left.
        return read_score(written[:-1])
    if not _SUM.fullmatch(written) or re.fullmatch(r"\d{4}-\d\d-\d\d", written):
        return float(read_number(text.strip()))
    try:
        terms = re.findall(r"[+-]?[^+-]+", written)
        total = sum(math.prod(map(float, term.split("*"))) for term in terms)
    except ValueError:
        raise ValueError(f"{quoted(text)} is neither a number nor a sum") from None
    return float(read_number(repr(total) + "000" * ("e" not in repr(total))))
