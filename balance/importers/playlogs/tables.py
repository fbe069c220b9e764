"""A log in a spreadsheet: a row for each play, or for each player of each play."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from balance.errors import BadInput, nearest, quoted
from balance.importers.playlogs.headings import Heading, known_headings, read_heading
from balance.importers.playlogs.plays import NO_PLAYERS, UNFINISHED, Logged, Play, read_score
from balance.importers.sheets.cells import DASHES, read_flag, read_whole
from balance.importers.sheets.grid import Grid
from balance.importers.sheets.headers import key_of, misspelt
from balance.importers.sheets.rows import FORMULA_ERROR, body_of, misplaced
from balance.plurals import counted

T = TypeVar("T")
_LIST = re.compile(r"\s*(?:[,;/&+|]|\band\b)\s*")
_SEAT = re.compile(
    r"(?:(?:player|seat|p) ?)?(\d{1,3})(?:\.0+|,0+|st|nd|rd|th)?(?: (?:player|seat))?"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NOBODY = ("none", "nobody", "no one", "n/a", "?", "abandoned", "unfinished", "dnf")
_A_TIE = ("tie", "tied", "draw")
_AS_ONE = {"yes": True, "win": True, "won": True, "no": False, "loss": False, "lost": False}
_YESES = ("yes", "y", "true", "1", "x")
_NO_PERSON = re.compile(
    r"(?i)\b(rounds?|min(ute)?s?|duration|length|time|rating|fun|version|total|year)\b"
)
_SUMMARY = re.compile(r"(?i)(grand |sub)?totals?:?|(sum|average|avg|mean):?")
_SCORE = re.compile(r"[=\d\s.,+*-]+(?:[eE][+-]?\d+)?")
_USUAL = {"players": "name", "winner": "won", "turns": "turns", "scores": "score"}
"""Columns that may be misspelt, each with one that would make it needless."""
_OF_ONE_ROW = ("name", "score", "won", "position", "seat", "starts")


class _Mistake(Exception):
    """Holds the heading, and the cause."""


class _Row:
    """One row's cells, by what they hold."""

    def __init__(self, cells: dict[Heading, tuple[str, str]]) -> None:
        self.cells = cells

    def text(self, holds: str, player: int = 0) -> str:
        return self.cells.get(Heading(holds, player), ("", ""))[1]

    def read(self, reader: Callable[[str], T], holds: str, player: int = 0) -> T | None:
        heading, text = self.cells.get(Heading(holds, player), ("", ""))
        try:
            if FORMULA_ERROR.fullmatch(text):
                raise ValueError(f"its formula gives the error {text}")
            return reader(text) if text else None
        except ValueError as error:
            raise _Mistake(heading, error) from None

    def player(self, number: int) -> Logged:
        return Logged(
            self.text("name", number),
            self.read(read_score, "score", number),
            bool(self.read(read_flag, "won", number)),
            self.read(_seat_in, "position", number) or self.read(_seat_in, "seat", number),
            bool(self.read(read_flag, "starts", number)),
        )


def _seat_in(text: str) -> int | None:
    word = text.casefold().removeprefix("the ")
    if found := _SEAT.fullmatch(word):
        return int(found[1])
    word = word.removesuffix(" player").removesuffix(" seat")
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else None


def _count_or_names(text: str) -> list[str]:
    """As many empty names as a number says."""
    if not re.match(r"[\d+-]", text):
        return [name for name in _LIST.split(text) if name]
    if not 1 <= (count := read_whole(re.sub(r"(?i) ?(p|players?|people)$", "", text))) <= 100:
        raise ValueError(f"{quoted(text)} is not a number of players")
    return [""] * count


def _read_turns(text: str) -> int:
    if (turns := int(read_whole(text))) < 1:
        raise ValueError("a game has at least 1 turn")
    return turns


def _read_scores(text: str) -> list[float | None]:
    if re.fullmatch(r"\d+,\d+", text):
        raise ValueError(f"{quoted(text)} could be one number or two. Put spaces between numbers")
    return [read_score(part.rstrip(",")) for part in re.split("[ ;/]+", text) if part != ","]


def _named_in(text: str, players: list[Logged]) -> list[Logged]:
    """The players that a cell picks out, by name or by their place in the row."""
    by_name = {each.name.casefold(): each for each in players if each.name}
    parts = (
        [text] if text.casefold() in by_name or _seat_in(text) is not None else _LIST.split(text)
    )
    parts = [
        w for part in parts for w in (part.split() if re.fullmatch(r"[\d. ]+", part) else [part])
    ]
    found = []
    for part in filter(None, parts):
        seat = _seat_in(part)
        if part.casefold() in by_name:
            found.append(by_name[part.casefold()])
        elif seat is not None and 1 <= seat <= len(players):
            found.append(next((each for each in players if each.seat == seat), players[seat - 1]))
        elif seat is None and all(each.name for each in players):
            names = [each.name for each in players if each.name]
            raise ValueError(f"{quoted(part)} is not one of its players. {nearest(part, names)}")
        elif seat is None and re.search(r"[^\W\d]", part):
            # With no list of names, a name is all that is known of that player.
            nameless = next(each for each in players if not each.name)
            by_name[part.casefold()] = nameless
            nameless.name = part
            found.append(nameless)
        else:
            raise ValueError(
                f"{quoted(text)} is not a seat from 1 to {len(players)}. For a tie, list the "
                "seats: 1 2"
            )
    if len({*map(id, found)}) < len(found):
        raise ValueError(f"{quoted(text)} names a player twice")
    return found


class _Table:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.start = grid, grid.header_index(known_headings)
        if not any(grid.rows):
            raise BadInput(
                f"{grid.place} logs no games. Give one row a game, with players and winner."
            )
        self.start = self.start if grid.known_columns(known_headings) else _first_wide_row(grid)
        self.titles, self.body = grid.rows[self.start], body_of(grid, self.start)
        read = [read_heading(title) for title in self.titles]
        self.has_seat_columns = any(each.is_seat for each in read)
        self.headings = [each._replace(is_seat=False) for each in read]
        self.people: dict[int, str] = {}
        """Where each has a column under their name."""
        self._check()
        self._held = {each.holds for each in self.headings if not each.player}
        self.is_long = "play" in self._held and "name" in self._held
        if not self.is_long and not any(each.player for each in self.headings):
            self._find_players_columns()
        self.numbers = sorted({each.player for each in self.headings} - {0})
        self._of_players = {each.holds for each in self.headings if each.player}
        if not (self.is_long or self.numbers or self._held & {"players", "scores"}):
            raise BadInput(
                f"{grid.place} does not say who played. Give it the columns players and winner, or "
                "a column of scores for each player."
            )

    def _check(self) -> None:
        place, held = f"{self.grid.place}, row {self.start + 1}", {h.holds for h in self.headings}
        absent = [name for name, other in _USUAL.items() if not held & {name, other}]
        for at, (title, heading) in enumerate(zip(self.titles, self.headings, strict=True)):
            if (
                heading.holds not in ("", "remark", "play", "game", "name")
                and heading in self.headings[:at]
            ):
                twin = self.titles[self.headings.index(heading)]
                raise BadInput(
                    f"{place}: column {quoted(title)} appears twice."
                    if twin == title
                    else f"{place}: {quoted(twin)} and {quoted(title)} mean the same. Put # before "
                    "one of them."
                )
            if not heading.holds and (meant := misspelt(key_of(title), absent)):
                raise BadInput(
                    f"{place}: there is no column {quoted(title)}. Did you mean {quoted(meant)}?"
                )

    def _find_players_columns(self) -> None:
        """A column of numbers under a person's name holds that person's scores."""
        named = {
            cell.casefold()
            for _, cells in self.body
            for cell, h in zip(cells, self.headings, strict=False)
            if h.holds in ("winner", "first")
        }
        own = [
            at
            for at, (title, heading) in enumerate(zip(self.titles, self.headings, strict=True))
            if title and not heading.holds and not _NO_PERSON.search(title) and self._is_scores(at)
        ]
        says_who = "players" in self._held or "scores" in self._held
        if len(own) > 1 and (not says_who or named & {self.titles[at].casefold() for at in own}):
            for number, at in enumerate(own, 1):
                self.headings[at], self.people[number] = Heading("score", number), self.titles[at]

    def _is_scores(self, at: int) -> bool:
        texts = [
            cells[at] for _, cells in self.body if cells[at:] and cells[at] not in ("", *DASHES)
        ]
        return 2 * sum(bool(_SCORE.fullmatch(text)) for text in texts) > len(texts)

    @property
    def unused(self) -> list[str]:
        idle = ("", *(() if self.is_long else _OF_ONE_ROW))
        pairs = zip(self.titles, self.headings, strict=True)
        return [title for title, each in pairs if title and each.holds in idle and not each.player]

    def _is_pushed_out(self, number: int) -> bool:
        """Whether a row is longer than the header and fills the column just after its last title,
        as when a separator lacks its quotation marks. Other cells under no heading are asides."""
        cells, typed = self.grid.rows[number - 1], self.grid.typed
        is_longer = len(typed[number - 1]) > len(typed[self.start])
        return bool(self.grid.separator) and is_longer and any(cells[len(self.titles) :][:1])

    @property
    def asides(self) -> list[str]:
        return [
            text
            for _, cells in self.body
            for title, text in itertools.zip_longest(self.titles, cells, fillvalue="")
            if text and not title
        ]

    def _rows(self) -> Iterator[tuple[Play, _Row]]:
        used = [at for at, each in enumerate(self.headings) if each.holds not in ("", "remark")]
        for number, cells in self.body:
            given = ((at, cells[at]) for at in reversed(used) if at < len(cells))
            row = _Row(
                {
                    self.headings[at]: (self.titles[at], text)
                    for at, text in given
                    if text not in ("", *DASHES)
                }
            )
            play = Play(f"{self.grid.place}, row {number}", row.text("game"))
            faults = self.grid.faults_in(number - 1, used).items()
            problems = [
                *misplaced(self.titles, cells if self._is_pushed_out(number) else [], play.place),
                *(f"{play.place}, column {self.titles[at]}: {cause}." for at, cause in faults),
            ]
            if _SUMMARY.fullmatch(next(filter(None, cells[: len(self.titles)]), "")):
                play.left_out = "of totals or averages"
            play.problem = "\n".join(problems)
            if row.cells or problems:
                yield play, row

    def plays(self) -> Iterator[Play]:
        by_key: dict[object, Play] = {}
        for play, row in self._rows():
            key = (play.game, row.text("play")) if self.is_long and row.text("play") else play.place
            known = by_key.setdefault(key, play)
            try:
                if not play.left_out:
                    (self._add_player if self.is_long else self._fill_in)(known, row)
            except _Mistake as mistake:
                play.problem = f"{play.place}, column {mistake.args[0]}: {mistake.args[1]}."
            known.problem = known.problem or play.problem
        for play in by_key.values():
            play.seat_from_the_starter()
        return iter(by_key.values())

    def _add_player(self, play: Play, row: _Row) -> None:
        player = row.player(0)
        player.has_won |= bool(row.read(_says_yes_or(player.name), "winner"))
        player.starts |= bool(row.read(_says_yes_or(player.name), "first"))
        play.players.append(player)
        play.turns, play.says_who_won = (
            row.read(_read_turns, "turns"),
            bool(self._held & {"won", "winner"}),
        )
        play.left_out = play.left_out or UNFINISHED * bool(row.read(read_flag, "void"))

    def _fill_in(self, play: Play, row: _Row) -> None:
        play.turns = row.read(_read_turns, "turns")
        play.left_out = UNFINISHED * bool(row.read(read_flag, "void"))
        play.says_who_won = "winner" in self._held or "won" in self._of_players
        play.players = players = self._players(play, row)
        if not players:
            play.left_out = NO_PLAYERS
            return
        has_names = any(each.name for each in players)
        first = row.read(lambda text: _named_in(text, players), "first")
        row.read(lambda text: _mark_winners(text, players), "winner")
        if any(each.seat or each.starts for each in players):
            for each in (first or ())[:1]:
                each.starts = True
            return
        is_in_order = (bool(self.numbers) and not self.people) or (
            "players" in self._held and has_names
        )
        if first and (is_in_order or _seat_in(row.text("first")) is not None):
            start = next(at for at, each in enumerate(players) if each is first[0])
            for at, each in enumerate(players):
                each.seat = (at - start) % len(players) + 1
        elif first:
            first[0].seat = 1
        elif self.has_seat_columns or not (
            any(each.name for each in players) or "first" in self._held
        ):
            for at, each in enumerate(players):
                each.seat = at + 1

    def _players(self, play: Play, row: _Row) -> list[Logged]:
        players = []
        for number in self.numbers:
            player = row.player(number)
            if player.name or player.score is not None or player.has_won:
                player.name = player.name or self.people.get(number, "")
                players.append(player)
        listed = row.read(_count_or_names, "players") or []
        players = players or [
            Logged(score=score) for score in row.read(_read_scores, "scores") or ()
        ]
        if listed and players and len(listed) != len(players):
            found = counted(len(players), "name" if players[0].name else "score")
            play.problem = f"{play.place}: it has {found} for {counted(len(listed), 'player')}."
            return [Logged(name) for name in listed]
        for player, name in zip(players, listed, strict=False):
            player.name = player.name or name
        return players or [Logged(name) for name in listed]


def _says_yes_or(name: str) -> Callable[[str], bool]:
    return lambda text: text.casefold() == name.casefold() or text.casefold() in _YESES


def _mark_winners(text: str, players: list[Logged]) -> None:
    word = text.casefold()
    if any(word == each.name.casefold() for each in players):
        winners = _named_in(text, players)
    elif word in _NOBODY or (_seat_in(word) == 0 and len(players) == 1):
        winners = []
    elif word in _AS_ONE:
        winners = players if _AS_ONE[word] else []
    elif word in _A_TIE and len(players) == 2:
        winners = players
    elif word in _A_TIE:
        best = max((each.score for each in players if each.score is not None), default=None)
        winners = [each for each in players if best is not None and each.score == best]
    else:
        winners = _named_in(text, players)
    for each in winners:
        each.has_won = True


def _first_wide_row(grid: Grid) -> int:
    widths = [sum(map(bool, cells)) for cells in grid.rows[:50]]
    return widths.index(max(widths))


def table_plays(grid: Grid) -> tuple[list[Play], list[str], list[str]]:
    """Its plays, the headings that were not used, and the cells under none."""
    table = _Table(grid)
    return [*table.plays()], table.unused, table.asides
