"""The checks that every game must pass, shipped or a designer's own."""

import dis
import random
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any, cast

import numpy as np

from balance.compiler.reach import Reach
from balance.engine.asking import Match, PlayerRecord, forget_commitments, list_moves, pick
from balance.engine.faults import Fault, describe_error
from balance.engine.loop import make_loop
from balance.engine.simulator import Experiment, Played, Player, Simulator, schedule_of
from balance.engine.stand_ins import python_player
from balance.engine.stepping import Moment, Question, Stepper, record_from
from balance.engine.telling import tell_events
from balance.engine.verify.questioning import Questioner, snapshot
from balance.engine.verify.supplies import kept_as_counts
from balance.engine.verify.twins import Twins
from balance.engine.verify.variables import Variables
from balance.importers.sheets.cards import Cards
from balance.kit.chance import below, choice_bits
from balance.kit.core.code import code_objects
from balance.kit.core.primitives import mix, record_at
from balance.kit.core.records import Record, copy_of, physical_cards
from balance.kit.core.rows import Pile, Row
from balance.kit.declared.layout import piles_by_number
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.kit.state import KIND_MASK, Moves

PLAYS = "The rules run without error, and a live game always has a legal move"
CARDS = "No card is created or lost"
MOVES = "No move is offered twice"
SEED = "A seed gives one game"
COMPILED = "Compiled and uncompiled play agree move for move"
VIEW = "Dealing afresh what a seat cannot see leaves its view, moves and choice unchanged"
FORGETS = "A fresh deal keeps no trace of what was hidden"
SECRETS = "Nothing that a seat has not been shown outlasts its fresh deal"
CHECKS = (PLAYS, CARDS, MOVES, SEED, COMPILED, VIEW, FORGETS, SECRETS)
_QUESTIONS_A_GAME, _GIFTS = 8, 3
_COUNTS_A_GAME = 100
_REDEALS_A_GAME = 4
_LOG_ROOM = 1_000_000
_REDEALS_TO_BE_SURE = range(3, 23)


@dataclass(frozen=True)
class Failure:
    check: str
    detail: str


def _pile_sizes(part: Any, path: str = "table") -> Iterator[tuple[str, int]]:
    """Of those that hold cards."""
    if isinstance(part, Record):
        for name in part._fields:
            yield from _pile_sizes(getattr(part, name), f"{path}.{name}")
    elif isinstance(part, Pile) and getattr(part._shape.item, "holds_card", False):
        yield path, len(part)
    elif isinstance(part, Row) and part._numbers is None:
        for place, item in enumerate(part):
            yield from _pile_sizes(item, f"{path}[{place}]")


def _first_difference(before: dict[str, Any], after: dict[str, Any]) -> str:
    return next((name for name in before | after if before.get(name) != after.get(name)), "")


def at_random(players: int) -> list[Player]:
    player = PlayerRecord()
    player.indifferent = True
    return [Player(player)] * players


def play_at_random(
    simulator: Simulator, rules: Any, games: int, seed: int = 0, first: int = 0, **options: Any
) -> Played:
    schedule = schedule_of(range(first, first + games), 1, rules.players)
    return simulator.play([rules], at_random(rules.players), seed, schedule, **options)


def _set_in(game: Game) -> str:
    """A hint, if the rules make a set, whose order is not the same when compiled."""
    for function in Reach(cast(FunctionType, make_loop(game))).functions:
        for code in code_objects(function.__code__):
            for step in dis.get_instructions(code):
                names_set = step.opname == "LOAD_GLOBAL" and step.argval in ("set", "frozenset")
                if (names_set or step.opname == "BUILD_SET") and step.positions:
                    return (
                        f". {code.co_filename}, line {step.positions.lineno} makes a set, whose "
                        "order is not the same when compiled: use sorted(...), or the pile itself"
                    )
    return ""


def _where_they_part(
    game: Game, plain: list[Moment], played: Played, compiled: list[Moment], replayed: Played
) -> str:
    for one, other in zip(plain, compiled, strict=False):
        if (one.table, one.moves) != (other.table, other.moves):
            # Past the end of a pile, the bytes mean nothing.
            table, twin = (record_from(game.table, each.table) for each in (one, other))
            part = _first_difference(snapshot(table), snapshot(twin))
            if part or one.moves != other.moves:
                return f"{part or 'the list of moves'} first differs in turn {table.turns}"
    alike = np.array_equal(played.results, replayed.results, equal_nan=True)
    return "" if alike and len(plain) == len(compiled) else "the results differ"


class _Inspection:
    """Plays one setup at random, keeping a copy of the table at every move."""

    def __init__(self, game: Game, setup: Setup[Any], strategies: Sequence[Player]) -> None:
        self.game, self.setup, self.strategies = game, setup, strategies
        self.rules = game.make_rules(setup)
        self._answers = Questioner(self.rules, setup.cards).answers
        self.made = {PLAYS, MOVES, SEED}
        """The checks that have had anything to look at."""
        self._compiled = Simulator(game)
        self._plain = Simulator(game, compiled=False, decide=self._watch)
        self._stepper = Stepper(game, self.rules)
        fresh = partial(self._redealt, key=1)
        self._twins = Twins(self._compiled, self.rules, setup.cards, fresh, self._answers)
        self._variables = Variables(self._stepper, setup.cards, self._redealt)
        self._player = replace(python_player(self._choose), looks_ahead=True)
        self._decisions: list[Moment] = []
        self._moments: list[Moment] = []
        """Forced moves too, which only uncompiled play can show."""

    def _watch(self, match: Match, rules: Any, table: Any, offer: Any, about: Any) -> int:
        moves = list_moves(match, rules, table, offer, about)
        self._moments.append(Moment.during_play(table, moves))
        return pick(match, table, moves)

    def _choose(self, _rules: int, table_address: int, moves_address: int) -> int:
        table, moves = record_at(self.game.table, table_address), record_at(Moves, moves_address)
        self._decisions.append(Moment.during_play(table, moves))
        return below(choice_bits(table), moves.count)

    def _play(self, simulator: Simulator, deals: list[int]) -> Played:
        self._decisions, self._moments = [], []
        players = self.setup.players
        lineup, games = (
            [self._player] * players,
            schedule_of(deals, 1, players),
        )
        played = simulator.play([self.rules], lineup, 0, games, logged=True, log_size=_LOG_ROOM)
        list(tell_events(self.game, self.setup.cards, played.log))
        return played

    def _repeats(self, simulator: Simulator, deal: int, played: Played) -> bool:
        again = self._play(simulator, [deal + 1, deal])
        return np.array_equal(played.results[:, 0], again.results[:, 1], equal_nan=True)

    def failures(self, deal: int) -> Iterator[tuple[str, str]]:
        played = self._play(self._plain, [deal])
        moments, decisions = self._moments, self._decisions
        is_compiled = self._compiled.loop.compiled
        repeats = (deal > 0 and is_compiled) or self._repeats(self._plain, deal, played)
        if is_compiled:
            self.made.add(COMPILED)
            replayed = self._play(self._compiled, [deal])
            difference = _where_they_part(self.game, decisions, played, self._decisions, replayed)
            repeats = repeats and self._repeats(self._compiled, deal, replayed)
            if difference:
                yield COMPILED, difference + _set_in(self.game)
        if not repeats:
            yield SEED, "it ends differently a second time. Use only the kit's roll and shuffle"
        # A card that is lost stays lost, so a spread of moments and the end will show it.
        tables = [*map(self._stepper.table_at, moments[:: 1 + len(moments) // _COUNTS_A_GAME])]
        counted = kept_as_counts([*tables, played.table])
        for table in (*tables, played.table) if tables else ():
            yield from self._card_changes(CARDS, tables[0], table, counted)
        if any(map(physical_cards, tables)):
            self.made.add(CARDS)
        for moment in moments:
            if len(set(moment.moves)) < len(moment.moves):
                turn = self._stepper.table_at(moment).turns
                yield MOVES, f"turn {turn} offers one move twice, which doubles its chance"
        chosen = (decisions or moments) if self.game.can_redeal else []
        for moment in chosen[:: 1 + len(chosen) // _REDEALS_A_GAME]:
            mover = self._stepper.table_at(moment).seat
            for seat in {mover, (mover + 1) % self.setup.players}:
                yield from self._redeal_failures(moment, seat)
        for table in map(self._stepper.table_at, chosen):
            for seat in {table.seat, (table.seat + 1) % self.setup.players}:
                yield from self._changes_in_redeal(table, seat)
        if self.game.can_be_searched:
            yield from ((SECRETS, leak) for leak in self._leaks(deal, decisions))

    def _changes_in_redeal(self, table: Any, seat: int) -> Iterator[tuple[str, str]]:
        fresh = self._redealt(table, seat, 1)
        if sorted(physical_cards(table)) != sorted(physical_cards(fresh)):
            changes = self._card_changes(VIEW, table, fresh, kept_as_counts([table, fresh]))
            yield from ((check, f"{change}, in a redeal") for check, change in changes)

    def _leaks(self, deal: int, decisions: Sequence[Moment]) -> Iterator[str]:
        yield from self._twins.leaks(deal)
        self.made |= {SECRETS} if self._twins.has_looked else set()
        course = self.game.course
        if (
            course
            and self.game.can_redeal
            and (course.tells_itself or piles_by_number(self.game.table))
        ):
            # One of each sort of question, and another in the next game.
            shuffled = random.Random(deal).sample([*decisions], len(decisions))
            sorts = {frozenset(move & KIND_MASK for move in each.moves): each for each in shuffled}
            for moment in [*dict.fromkeys([*sorts.values(), *shuffled])][:_QUESTIONS_A_GAME]:
                self.made.add(SECRETS)
                yield from self._variables.leaks(moment)

    def gift_failure(self) -> str:
        """Card studies hand a player an extra copy, which the rules may not be ready for."""
        cards = sorted(self.game.giftable(self.setup.cards)) if self.game.course else []
        for card in cards[:: 1 + len(cards) // _GIFTS]:
            play = partial(play_at_random, rules=self.rules, experiment=Experiment(gift=card))
            try:
                play(self._compiled, games=_GIFTS)
            except Fault as fault:
                plain = Simulator(self.game, compiled=False)
                cause = describe_error(fault.cause(partial(play, plain, games=_GIFTS)))
                return (
                    f"When a player is given an extra {self.setup.cards[card].name}: {cause} "
                    "Write a give that suits the game, or else give=None."
                )
        return ""

    def _card_changes(
        self, check: str, first: Any, now: Any, but: Container[int]
    ) -> Iterator[tuple[str, str]]:
        before, after = Counter(physical_cards(first)), Counter(physical_cards(now))
        for verb, changed in (("vanished", before - after), ("appeared", after - before)):
            for card in (card for card in changed if card not in but):
                known = 0 < card <= len(self.setup.cards)
                name = self.setup.cards[card].name if known else f"card number {card}"
                yield check, f"a copy of {name} has {verb} by turn {now.turns}"

    def _redealt(self, table: Any, seat: int, key: int) -> Any:
        fresh = copy_of(table)
        forget_commitments(fresh)
        fresh.chance_key = mix(key, table.turns)
        for source in range(len(fresh.draws)):
            fresh.draws[source] = 0
        self._compiled.redeal(self.rules, fresh, seat)
        return fresh

    def _redeal_failures(self, moment: Moment, seat: int) -> Iterator[tuple[str, str]]:
        table = self._stepper.table_at(moment)
        fresh = self._redealt(table, seat, 1)
        where = f"for seat {seat + 1} in turn {table.turns}"
        before, after = snapshot(table), snapshot(fresh)
        own = before.keys() - {"chance_key", "draws", "_commitments"}
        if any(before[name] != after[name] for name in own):
            self.made |= {VIEW, FORGETS}
        sizes = dict(_pile_sizes(table))
        for pile, size in _pile_sizes(fresh):
            # A size may itself be hidden, but then fresh deals differ in it.
            others = (self._redealt(table, seat, key) for key in _REDEALS_TO_BE_SURE)
            if size > sizes.get(pile, size) and all(
                dict(_pile_sizes(each)).get(pile) == size for each in others
            ):
                yield VIEW, f"redeal {where} takes {pile} from {sizes[pile]} cards to {size}"
        if part := _first_difference(*(self._known(moment, t, seat) for t in (table, fresh))):
            causes = "it shows something hidden, or redeal moves too much"
            yield VIEW, f"{part} changes {where}: {causes}"
        twins = [snapshot(self._redealt(each, seat, 2)) for each in (table, fresh)]
        if part := _first_difference(*twins):
            yield FORGETS, f"after redeal {where}, table.{part} depends on what it was before"

    def _known(self, moment: Moment, table: Any, seat: int) -> dict[str, Any]:
        view = self.game.view(self.rules, table, seat)
        known = {f"view.{name}": answer for name, answer in self._answers(view).items()}
        if seat != table.seat:
            return known
        moment = self._stepper.edited(moment, table)
        known["the list of moves"] = moment.moves
        for index, word in enumerate(moment.moves):
            answers = self._answers(self.game.move(self.rules, table, word))
            known |= {f"move.{name} of move {index}": each for name, each in answers.items()}
        for number, each in enumerate(self.strategies, 1):
            question = Question(self.game, moment)
            known[f"the choice of strategy {number}"] = question.put_to(each.record, self.rules)
        return known


def inspect_setup(
    game: Game, setup: Setup[Any], games: int, strategies: Sequence[Player] = ()
) -> tuple[list[Failure], set[str]]:
    """The first failure of each check over `games` random games, and the checks that were made."""
    inspection = _Inspection(game, setup, strategies)
    found: dict[str, str] = {}
    for deal in range(games):
        try:
            for check, detail in inspection.failures(deal):
                found.setdefault(check, f"In game {deal}, {detail}.")
        except Exception as error:  # Whatever a game raises is a finding about that game.
            cause = error.error if isinstance(error, Fault) else error
            found[PLAYS] = f"In game {deal}: {describe_error(cause)}"
            break
    if PLAYS not in found and (failure := inspection.gift_failure()):
        found[PLAYS] = failure
    return [Failure(check, found[check]) for check in CHECKS if check in found], inspection.made


def check_setup(
    game: Game, setup: Setup[Any], games: int, strategies: Sequence[Player] = ()
) -> list[Failure]:
    return inspect_setup(game, setup, games, strategies)[0]


def setups_to_check(game: Game, cards: Cards | None = None) -> Iterator[tuple[str, Setup[Any]]]:
    """The defaults at the fewest and most players, and the game's declared modes."""
    counts = sorted({game.min_players, game.usual_players, game.max_players})
    for players, changes in (*((count, {}) for count in counts), *game.modes):
        words = ["1 player" if players == 1 else f"{players} players"]
        words += [f"{key}={value}" for key, value in changes.items()]
        yield ", ".join(words), game.make_setup(["random"] * players, changes, cards)
