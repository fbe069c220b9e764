"""What a game declares. Everything else in the toolkit works from this."""

import copy
import ctypes
import operator
import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, cast, get_args

from balance.errors import BadInput, BalanceError, nearest, with_place
from balance.importers.sheets.cards import Card, Cards
from balance.kit.chance import nameless_keys
from balance.kit.core.primitives import name_key
from balance.kit.core.records import frozen
from balance.kit.declared.binding import player_of, players_field
from balance.kit.declared.completing import Course, check_deal, complete, is_shipped
from balance.kit.declared.declaring import Traits
from balance.kit.declared.layout import every_part
from balance.kit.declared.phrases import Phrase
from balance.kit.declared.table import Table
from balance.kit.measures import CardCount, Group, Handicap, Luck, grouped_by_deck, usual_handicap
from balance.kit.phases import Phases, Reveal, Step, by_phase
from balance.kit.settings import BaseSettings, Setup
from balance.kit.shown import Shown
from balance.kit.sides import Outcome, Sides
from balance.kit.state import MAX_SEATS, PUBLIC_EVENTS, BaseRules, BaseTable, Metric
from balance.kit.tunable_columns import TunableColumn
from balance.kit.views import BaseMove, BaseView
from balance.kit.visibility import EVERYONE, Sentence
from balance.plurals import counted

Namer = Callable[[Any], str]
"""Gives the name of a card, or the names of several."""
MAX_NAMES = 32
"""Of roles, and of endings."""
_STORY_FIELDS = ("seat", "card", "amount", "s", "other", "other_seat", "other_card")
_MOVE_FIELDS = ("card", "target", "target_seat", "target_card", "amount", "amount_card")
_TAKEN_METRICS = re.compile(
    r"cell|game|deal|strategy|score|win|dealt_\d+|seat_\d+_.*|card|sd|tie|unfinished|stalled|capped"
    r"|(winning|final)_margin|lead_changes|halfway_leader_win|handicap_slope"
    r"|first_player_(advantage|price)"
)
_TAKEN_CARD_FIGURES = re.compile(
    r"(dealt|gift)_lift|ban_loss(_when_legal)?|removal(_turns|_tie)?|points_worth"
    r"|win_rate_when_played"
)


class _Unsaid(list[Any]):
    """Unlike an empty tuple, it leaves the kit to choose."""


class _Unwritten(dict[int, str]):
    """The story of a game that gives none."""


def no_step(_rules: Any, _table: Any) -> None:
    """The game has no such step."""


def _from_phases(_rules: Any, _table: Any, _more: Any) -> None:
    """Stands in until the phases have been joined."""


def _all_public(_rules: Any, _table: Any, _seat: int) -> None:
    """Nothing is hidden."""


def no_gift(_rules: Any, _table: Any, _seat: int, _card: int) -> None:
    """Cards cannot be given."""


def _check_wording(sentences: Iterable[str], known: Sequence[str]) -> None:
    for sentence in sentences:
        for _, name, _, _ in string.Formatter().parse(sentence):
            if name is not None and name not in known:
                raise ValueError(f'"{sentence}" cannot use {{{name}}}. {nearest(name, known)}')


@cache
def _metrics_of(table: Any) -> dict[str, Metric]:
    found = {name: part for name, part in table._fields.items() if isinstance(part, Metric)}
    if issubclass(table, Table) and (players := players_field(table)):
        for name, part in (player := player_of(table))._fields.items():
            if isinstance(part, Metric):
                found[name] = own = copy.copy(part)
                own.offset, own.stride = players.offset + part.offset, player._size
    return found


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """See docs/reference/kit.md for each part."""

    name: str
    title: str = ""
    summary: str = ""
    rules_version: int = 1
    min_players: int = 2
    max_players: int = 2

    settings: type[BaseSettings] = BaseSettings
    sheets: tuple[type[Card], ...] = ()
    sheet_folder: Path | None = None
    rules: type[BaseRules] = BaseRules
    table: type[BaseTable]
    view: type[BaseView[Any, Any]] = BaseView
    move: type[BaseMove[Any, Any]] = BaseMove

    prepare: Callable[[Any, Setup[Any]], None] | None = None
    """Plain Python: fill in the rules record, or raise `BadInput`."""
    setup: Callable[[Any, Any], None] = no_step
    turn: Callable[[Any, Any, Any], None] | None = None
    round: Callable[[Any, Any], None] | None = None
    """In place of `turn`, where a round is not made of turns."""
    before_round: Callable[[Any, Any], None] | None = None
    after_round: Callable[[Any, Any], None] | None = None
    rounds: int | str = 0
    """How many there are, or the setting that says."""
    start_turn: Callable[[Any, Any], None] = no_step
    legal_moves: Step = _from_phases
    apply: Step = _from_phases
    phases: Phases = field(default_factory=dict)
    """In place of those two: `table.phase` -> its own two such functions, and perhaps a
    `reveal`."""
    reveal: Reveal | None = None
    """If given, everyone chooses at once. It is called when all their moves have been applied."""
    score: Any = None
    """A function of (rules, table, seat). With a `turn`, of a player; or the name of a field."""
    standing: Callable[[Any, Any, Any], float] | None = None
    """The highest wins; alone, above 0 wins. The score, if not given."""
    outcome: Outcome = "ranked"
    teams: Sequence[Sequence[int]] | Callable[[int], Sequence[Sequence[int]] | None] = ()
    """The seats of each, or a function of the player count that gives them."""
    roles: Sequence[str] = ()
    role: Callable[[Any, Any, Any], int] | None = None
    """Which of the `roles` a seat had. If not given, the first seat has the first, and so on."""
    endings: Sequence[str] = ()
    ending: Callable[[Any, Any], int] | None = None
    """Which of the `endings` a finished game came to."""
    redeal: Callable[[Any, Any, Any], None] = _all_public
    nothing_hidden: bool = False
    """Says that every player can see the whole table, so that no `redeal` is needed."""
    give: Callable[[Any, Any, Any, int], None] | None = no_gift

    story: Mapping[int, str] = field(default_factory=_Unwritten)
    """Event -> sentence. `telling` has the fields that it may use. With a `turn`, to give one,
    even an empty one, is to do without the kit's own sentences."""
    move_words: Mapping[int, str | Callable[[Any], str]] = field(default_factory=dict)
    """Kind of move -> phrase, or a function of the move that picks one."""
    show: Callable[[Any, Namer], Iterable[Shown | str]] | None = None
    """What a person is shown of a view."""
    goal: str | Callable[[Any], str] = ""
    question: Callable[[Any], str] | None = None
    explain: Callable[[Any, Any, Namer], str | tuple[str, str]] | None = None
    """What a move does, perhaps after another name for it. This and the two before are given the
    view of whoever is asked."""
    card_text: Callable[[Setup[Any], Any], str] | None = None
    features: tuple[Callable[..., float], ...] = ()
    """More for a learned player to see: functions of (view) or (view, move) that give a number."""
    card_moves: Sequence[Any] = field(default_factory=_Unsaid)
    """The kinds of move that play or buy their card: what a ban forbids."""
    played_events: tuple[int, ...] = ()
    card_counts: tuple[CardCount, ...] = ()
    card_facts: Callable[[Setup[Any], Any], Mapping[str, float]] | None = None
    groups: tuple[Group, ...] = ()
    levers: tuple[TunableColumn, ...] = ()
    """The columns that are prices and payouts. A card is rebalanced by the first that it has."""
    card_remark: Callable[[Setup[Any], Any], str] | None = None
    """What limits a card whatever its price or payout, as a clause, or ""."""
    handicap: Handicap | None = None
    luck: tuple[Luck, ...] = ()
    sources: Mapping[int, str] = field(default_factory=dict)
    """What each source of chance is called: "the deck". Those with one name count as one."""
    unverified: Mapping[str, str] = field(default_factory=dict)
    """Values of the `source` column that results must own up to, and what each means."""
    caveats: Callable[[Setup[Any]], Iterable[str]] | None = None
    modes: tuple[tuple[int, Mapping[str, object]], ...] = ()
    """(players, settings) that the conformance suite plays besides the defaults."""

    course: Course | None = None
    """Worked out for a game that has a `turn` or a `round`."""
    _worked_out: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    """Each part that was, with what had been given, so that `dataclasses.replace` starts afresh."""

    def _complete(self) -> None:
        for name, (before, after) in self._worked_out.items():
            if getattr(self, name) is after:
                object.__setattr__(self, name, before)
        usual = {each.name: each.default for each in fields(self)}
        given = {k: v for k, v in vars(self).items() if v is not usual[k] and v not in ({}, [])}
        if not given.keys() & {"turn", "round"}:
            self._require_moves(given)
            return
        for name in given.keys() & {"legal_moves", "apply", "phases", "start_turn", "reveal"}:
            raise ValueError(f"a game with a turn has no use for {name}. Keep one.")
        if self.turn and self.round:
            raise ValueError("round is in place of turn. Use before_round or after_round.")
        if isinstance(self.rounds, str) and self.rounds not in self.settings.model_fields:
            hint = nearest(self.rounds, self.settings.model_fields)
            raise ValueError(f'rounds is a number or a setting, not "{self.rounds}". {hint}')
        found = complete(self, given, tells_itself=isinstance(self.story, _Unwritten))
        found["handicap"] = self.handicap or usual_handicap(found["table"], self.settings)
        if "Card" not in (group.name for group in self.groups):
            found["sheets"] = grouped_by_deck(found["sheets"], found["table"])
        changes = {name: (getattr(self, name), value) for name, value in found.items()}
        vars(self).update(found, _worked_out=changes)

    def _require_moves(self, given: Mapping[str, Any]) -> None:
        is_declared = issubclass(self.table, Table) or any(
            part.is_card_pile or part.is_by_seat or part.traits != Traits()
            for part in every_part(self.table)
        )
        if is_declared or given.keys() & {"before_round", "after_round", "rounds"}:
            raise TypeError("this game needs turn=, a function of (rules, table, me).")
        if not callable(self.score):
            raise TypeError("a game needs score=, a function of (rules, table, seat).")
        self._join_phases()

    def _join_phases(self) -> None:
        own = [getattr(self, name) for name in ("legal_moves", "apply")]
        if not self.phases:
            if _from_phases in own:
                raise TypeError("a game needs a turn, or legal_moves and apply, or else phases.")
        elif self.reveal:
            raise ValueError("in a game with phases, reveal is the third function of its phase.")
        elif "phase" not in self.table._fields:
            raise ValueError("a game with phases needs `phase = field(int)` in its Table.")
        elif not all(each is _from_phases or hasattr(each, "joins_phases") for each in own):
            raise ValueError("a game with phases has no use for legal_moves or apply. Keep one.")
        for part, name in enumerate(("legal_moves", "apply") if self.phases else ()):
            joined = by_phase({phase: each[:2][part] for phase, each in self.phases.items()})
            vars(joined)["joins_phases"] = True
            object.__setattr__(self, name, joined)

    def _check_winning(self) -> None:
        if self.outcome not in (known := get_args(Outcome)):
            raise ValueError(f'outcome cannot be "{self.outcome}". {nearest(self.outcome, known)}')
        if self.teams and self.outcome != "ranked":
            raise ValueError(f'a game with outcome="{self.outcome}" has no teams. Keep one.')
        if self.outcome == "payoff" and "payoff_edge" in self.metrics:
            raise ValueError(
                "a payoff game already has payoff_edge. Give your metric another name."
            )
        for part in ("role", "ending"):
            names = getattr(self, f"{part}s")
            is_list = isinstance(names, tuple | list) and all(isinstance(n, str) for n in names)
            if not is_list or len({*filter(None, names)}) < len(names) or len(names) > MAX_NAMES:
                raise ValueError(f"{part}s is a tuple of up to {MAX_NAMES} different names.")
            if getattr(self, part) and not names:
                raise ValueError(f"{part} says which of the {part}s, so give those too.")
            if names and part in self.metrics:
                raise ValueError(f"a game with {part}s has {part}. Give your metric another name.")
        if self.endings and not self.ending:
            raise ValueError("endings needs ending, a function of (rules, table) that says which.")
        if not self.role and 0 < len(self.roles) != self.max_players:
            raise ValueError(
                f"roles needs a name for each of {self.max_players} seats, or else role, a "
                "function of (rules, table, seat) that says which one a seat has."
            )

    def __post_init__(self) -> None:
        vars(self)["title"] = self.title or self.name.replace("-", " ").title()
        self._complete()
        self._check_winning()
        _check_wording(self.story.values(), _STORY_FIELDS)
        _check_wording((getattr(s, "otherwise", "") for s in self.story.values()), _STORY_FIELDS)
        _check_wording((s for s in self.move_words.values() if isinstance(s, str)), _MOVE_FIELDS)
        if not 1 <= self.min_players <= self.max_players <= MAX_SEATS:
            raise ValueError(f"min_players and max_players go from 1 to {MAX_SEATS}, in order.")
        if self.handicap and self.handicap.setting not in self.settings.model_fields:
            raise ValueError(f"the handicap {self.handicap.setting} is not one of the settings.")
        for name in {each.only_with for each in self.metrics.values()} - {""}:
            if name not in self.settings.model_fields:
                raise ValueError(
                    f'a metric is only_with="{name}", which is not one of the settings.'
                )
        for name in filter(_TAKEN_METRICS.fullmatch, self.metrics):
            raise ValueError(f"every game already has {name}. Give your metric another name.")
        counts = [count.name for count in self.card_counts]
        for name in counts:
            if _TAKEN_CARD_FIGURES.fullmatch(name) or counts.count(name) > 1:
                raise ValueError(f"every card already has {name}. Give your count another name.")
        names = [getattr(each, "__name__", "") for each in self.features]
        for name, feature in zip(names, self.features, strict=True):
            takes = getattr(getattr(feature, "__code__", None), "co_argcount", 0)
            is_named = name.isidentifier() and name[0] != "_" and names.count(name) == 1
            if takes not in (1, 2) or not is_named:
                raise ValueError(
                    "each of the features must be a function of (view) or (view, move), with a "
                    "name of its own that starts with a letter."
                )
        for declared in self.levers:
            declared.check(self.sheets)
        if len({each.sheet.casefold() for each in self.sheets}) < len(self.sheets):
            raise ValueError(
                'two sheets have one name. Give each class its own, as sheet = "omens".'
            )
        if self.nothing_hidden and self.can_redeal:
            raise ValueError("a game with nothing_hidden=True has no use for redeal. Keep one.")

    @property
    def usual_players(self) -> int:
        """Two, or as near as the game allows."""
        return min(max(2, self.min_players), self.max_players)

    @property
    def metrics(self) -> dict[str, Metric]:
        return _metrics_of(cast(Any, self.table))

    @property
    def each_phase(self) -> Phases:
        """A game without phases has one."""
        plain = self.legal_moves, self.apply
        return self.phases or {0: (*plain, self.reveal) if self.reveal else plain}

    def sides(self, players: int) -> Sides:
        try:
            given = self.teams(players) if callable(self.teams) else self.teams
            teams = tuple(tuple(map(operator.index, team)) for team in given or ())
        except Exception as error:
            raise BadInput(
                f"The teams of {self.title} cannot be used: {with_place(error)}"
            ) from error
        if not (sides := Sides(players, self.outcome, teams)).are_whole:
            raise BadInput(
                f"With {counted(players, 'player')}, {self.title} has the teams {teams}. There "
                f"must be two or more, with each seat from 0 to {players - 1} in just one."
            )
        return sides

    @property
    def can_give(self) -> bool:
        return self.give not in (no_gift, None)

    def giftable(self, cards: Cards) -> set[int]:
        """The numbers of the cards that `give` can hand over."""
        barred = {group.name for group in self.groups if not group.giftable}
        return {card.number for card in cards if self.can_give and card.group not in barred}

    @property
    def can_redeal(self) -> bool:
        return self.redeal is not _all_public

    @property
    def can_be_searched(self) -> bool:
        return self.can_redeal or self.nothing_hidden

    @property
    def how_to_be_searched(self) -> str:
        if self.course and self.course.unsearchable:
            return f"Its {self.course.unsearchable}."
        return "Give it a redeal, or declare nothing_hidden=True if it has no secrets."

    @property
    def says_who_sees(self) -> bool:
        """If not, a plain sentence may give a secret away, and is told only to its own seat."""
        return self.nothing_hidden or any(isinstance(s, Sentence) for s in self.story.values())

    @property
    def remembers_choices(self) -> bool:
        """Whether the kit knows which are public, as it does if it tells the story."""
        return bool(self.course and self.course.tells_itself)

    @property
    def public_events(self) -> dict[int, str]:
        """Those that its table remembers. A shipped game's view shows all that matters of them."""
        is_needed = not self.remembers_choices and not is_shipped(self.table)
        usual = EVERYONE if self.says_who_sees else None
        return {
            event: sentence
            for event, sentence in (self.story.items() if is_needed else ())
            if 0 <= event < PUBLIC_EVENTS
            and "{seat}" in sentence
            and getattr(sentence, "seen_by", usual) is EVERYONE
        }

    @property
    def phrases(self) -> Mapping[int, Phrase]:
        """By kind of move, the words of the choices that its rules ask for."""
        return self.course.phrases if self.course else {}

    @property
    def has_story(self) -> bool:
        return bool(self.story or self.course)

    def read_cards(self, *folders: Path, columns: Mapping[str, str] | None = None) -> Cards:
        """The game's own sheets, replaced by those in `folders`."""
        own = [self.sheet_folder] if self.sheet_folder else []
        return Cards.read(self.sheets, [*own, *folders], columns)

    def check_players(self, players: int) -> None:
        most = self.max_players
        if not self.min_players <= players <= most:
            span = str(most) if most == self.min_players else f"{self.min_players} to {most}"
            raise BadInput(f"{self.title} is for {span} players, not {players}.")

    def make_setup(
        self, lineup: Sequence[str], changes: Mapping[str, object], cards: Cards | None = None
    ) -> Setup[Any]:
        """Apply `changes`, keyed by setting or `card.NAME.COLUMN`."""
        self.check_players(len(lineup))
        edits = {key: value for key, value in changes.items() if key.startswith("card.")}
        settings = self.settings.checked({k: v for k, v in changes.items() if k not in edits})
        cards = self.read_cards() if cards is None else cards
        return Setup(settings, cards.edited(edits) if edits else cards, tuple(lineup))

    def make_rules(self, setup: Setup[Any]) -> Any:
        """The read-only rules record for a setup."""
        rules = self.rules()
        rules.players, rules.max_turns = setup.players, setup.settings.max_turns
        rules.card_count = len(setup.cards)
        for seat, side in enumerate(self.sides(setup.players).of_seat):
            rules._side_of_seat[seat] = side
        keys = nameless_keys(len(setup.cards))
        ctypes.memmove(rules.card_key._address, keys, len(keys))
        for card in setup.cards:
            rules.copies[card.number] = card.copies
            rules.card_key[card.number] = name_key(f"{card.sheet}.{card.name}")
            rules.label_count[card.number] = len(labels := card.labels)
            label_keys = rules.label_keys[card.number]
            for position, label in enumerate(labels):
                label_keys[position] = name_key(label)
        try:
            if self.course:
                self.course.fill(rules, setup)
            if self.prepare:
                self.prepare(rules, setup)
            if self.course and self.course.may_run_short:
                check_deal(self, frozen(rules))
        except BadInput as refusal:
            raise setup.placed(refusal) from None
        except BalanceError:
            raise
        except Exception as error:
            raise BadInput(f"{self.title} cannot be prepared: {with_place(error)}") from error
        return frozen(rules)
