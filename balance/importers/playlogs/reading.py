"""A log of any kind, cut down to the usable plays of one game."""

import gc
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from balance.errors import BadInput, quoted
from balance.files import decode, read_bytes
from balance.importers.playlogs.apps import bg_stats_plays, geek_plays
from balance.importers.playlogs.headings import known_headings
from balance.importers.playlogs.plays import NO_PLAYERS, Play
from balance.importers.playlogs.tables import table_plays
from balance.importers.sheets.grid import is_workbook, read_grids
from balance.importers.sheets.rows import refuse
from balance.plurals import counted, plural
from balance.text import listed

MAX_EXPORT_BYTES = 20_000_000
SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods", ".json", ".bgsplay", ".xml")
_JUST_A_NUMBER = re.compile(r"(?i)((game|play|test|playtest|session|g|no\.?) ?)?#? ?[\d.]+")
_EDITION = r"( (prototype|proto|playtest|draft|v ?\d.*|\d.*))*"


@dataclass(frozen=True)
class Log:
    plays: list[Play]
    left_out: Counter[str]
    """How many plays, by reason."""
    notes: list[str]


def _every_play(path: Path) -> tuple[list[Play], list[str]]:
    content = read_bytes(path, MAX_EXPORT_BYTES)
    text = "" if is_workbook(path, content) else decode(content, str(path)).text
    if re.match(r"\s*(\{|\[\s*[\[{\]])", text):
        return bg_stats_plays(text, str(path)), []
    if re.match(r"\s*<[?!\w]", text):
        return geek_plays(text, str(path))
    grids = read_grids(path, known_headings)
    shown = {title: grid for title, grid in grids.items() if not grid.is_hidden}
    plays, notes, refusals = list[Play](), list[str](), dict[str, BadInput]()
    for title, grid in shown.items():
        try:
            own, unused, strays = table_plays(grid)
        except BadInput as refusal:
            # Beside a log, a tab that does not look like one is something else.
            if grid.known_columns(known_headings) > 2:
                raise
            refusals[title] = refusal
            continue
        plays += own
        notes += grid.notes
        if unused:
            notes.append(
                f"{grid.place}: left out the {plural('column', len(unused))} "
                f"{listed(map(quoted, unused), 12)}."
            )
        if strays:
            notes.append(
                f"{grid.place}: left out the cells under no heading: {listed(map(quoted, strays))}."
            )
    if refusals and not plays:
        raise next(iter(refusals.values()))
    if others := [quoted(title) for title in grids if title in refusals or title not in shown]:
        notes.append(f"{path}: left out the {plural('tab', len(others))} {listed(others, 12)}.")
    return plays, notes


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would search every play read so far, again and again, and find nothing to free."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[][^)\]]*[)\]]", "", name[:200]).casefold()))


def read_log(path: Path, names: Sequence[str]) -> Log:
    """`names` are what the game may be called. A play that names no game is taken to be of it."""
    with _collector_paused():
        plays, notes = _every_play(path)
    if not plays:
        raise BadInput(f"{path} logs no games. Give one row a game, with players and winner.")
    games = Counter(play.game for play in plays)
    pattern = re.compile(f"({'|'.join(re.escape(_words(name)) for name in names)}){_EDITION}")
    named = [game for game in games if game and not _JUST_A_NUMBER.fullmatch(game)]
    others = {game for game in named if not pattern.fullmatch(_words(game))}
    # Among the plays of many games, one with no name could be of any.
    others |= {""} if others else set()
    if not (ours := [play for play in plays if play.game not in others]):
        found = listed((f"{quoted(game)} ({count:,})" for game, count in games.most_common()), 10)
        raise BadInput(
            f"{path} logs no game of {names[0]}. It has {found}. If yours is among those, name it "
            "with --logged-as."
        )
    refuse([play.problem for play in ours if play.problem and not play.left_out])
    reasons = [play.left_out or NO_PLAYERS * (not play.players) for play in ours]
    left_out = Counter(filter(None, reasons)) + Counter({"of other games": len(plays) - len(ours)})
    usable = [play for play, why in zip(ours, reasons, strict=True) if not why]
    return Log(usable, left_out, [*notes, *_how_they_count(usable)])


def _how_they_count(plays: Sequence[Play]) -> Iterator[str]:
    if repeated := sum(play.times > 1 for play in plays):
        yield (
            f"Each entry counts once, though {repeated:,} of them stand for several plays. An "
            "entry records only one result."
        )
    if with_others := sum(play.non_players > 0 for play in plays):
        yield f"In {counted(with_others, 'logged game')}, a non-player is not counted as a seat."
