"""Trains a player, writes it down, and then measures it on deals that it never saw."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.engine.background import cancelled_when
from balance.players.finding import FOLDER
from balance.players.learned.card_columns import columns_of
from balance.players.learned.distance import plain_settings
from balance.players.learned.features import Features, offers_of
from balance.players.learned.files import strategy_text, write_learned
from balance.players.learned.strategy import Learned, network_pointer
from balance.players.learned.weights import Header, Practised, Weights, blank_weights
from balance.players.scripted.strategy import warn_if_slow
from balance.players.strategies import plain_label
from balance.plurals import counted
from balance.runs.cell_spec import LoadedCell
from balance.runs.plan import cut_short
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Play, Request, Study
from balance.studies.common.trials import confirm
from balance.studies.learn.page import learn_document, learn_json
from balance.studies.learn.plan import LearningPlan
from balance.studies.learn.result import Habit, Learning, Point
from balance.studies.learn.training.compiling import member_of, that_compile
from balance.studies.learn.training.course import Allowance, Course
from balance.studies.learn.training.habits import compare_habits
from balance.studies.learn.training.probe import Probe
from balance.studies.learn.training.samples import GAMES_A_CELL, PASSES, sample_positions
from balance.studies.learn.training.shard import Teachers, compile_trainer
from balance.studies.learn.training.student import known_cards
from balance.studies.learn.training.trainer import SHARDS, Trainer

FINAL_GAMES, _HABIT_GAMES = 20_000, 4000
_FOR_MEASURING, _MOST_FOR_MEASURING, _FOR_HABITS = 0.2, 0.5, 0.04
"""Shares of a budget."""
_FEWEST_FINAL_GAMES, _MOST_SETUPS_REMEMBERED = 200, 100


@contextmanager
def _threads(jobs: int | None) -> Iterator[ThreadPoolExecutor]:
    """Whatever ends this also stops the games that its threads are playing."""
    from joblib import cpu_count

    is_over = threading.Event()
    pool = ThreadPoolExecutor(min(jobs or cpu_count(), 2 * SHARDS), "learn")
    with pool, cancelled_when(is_over.is_set):
        try:
            yield pool
        finally:
            is_over.set()


class Learner:
    def __init__(self, plan: LearningPlan) -> None:
        self._plan = plan
        budget = plan.scenario.budget
        cells = len(plan.practice.cell_specs)
        self._probe_games = min(max((budget or 10**6) // 200 // cells, 2), GAMES_A_CELL)

    def _new_features(self, cells: list[LoadedCell], driver: Driver) -> Features:
        game = self._plan.game
        probe = Probe(game, cells[0].cards, sample_positions(cells, self._probe_games))
        driver.games_spent += PASSES * self._probe_games * len(cells)
        features, left_out = that_compile(game, probe.features(), driver.progress.note)
        for name, cause in left_out.items():
            driver.warn(f"It does not see {name}, because this will not compile: {cause}")
        if not probe.sees_the_table:
            driver.warn(
                f"The view of {game.title} shows too little to learn from: nothing but the seat, "
                "the turn and the moves themselves. Give its View a property for each thing that "
                "a player looks at, such as the scores, the hand and the cards on offer."
            )
        return features

    def _first_weights(self, cells: list[LoadedCell], driver: Driver) -> Weights:
        plan, setups = self._plan, self._plan.practice.setups
        practised = [
            Practised(players=each.players, settings=plain_settings(each)) for each in setups
        ]
        if isinstance(plan.start, Learned):
            earlier = plan.start.weights
            practised = [*(s for s in earlier.header.setups if s not in practised), *practised]
            changes = {
                "setups": tuple(practised[-_MOST_SETUPS_REMEMBERED:]),
                "base_hash": plan.base.digest,
            }
            earlier = earlier.with_columns(columns_of(cells[0].cards))
            return replace(earlier, header=earlier.header.model_copy(update=changes))
        header = Header(
            game=plan.game.name,
            offers=tuple(offers_of(plan.game)),
            senses=self._new_features(cells, driver),
            base=plan.base.name,
            base_hash=plan.base.digest,
            uses_base=not plan.from_nothing,
            cards=known_cards(cells[0].cards),
            columns=columns_of(cells[0].cards),
            tables=tuple(practised),
            games=0,
        )
        return blank_weights(header)

    def _as_strategy(self, weights: Weights, file: Path, purpose: str = "") -> Learned:
        plan = self._plan
        base = plain_label(plan.base.name, plan.base.changed)
        origin = "from nothing" if plan.from_nothing else f"on top of {base}"
        opponent = "" if plan.plays_itself else f" against {plan.rival.label}"
        games = counted(weights.header.games, "game")
        about = f"Taught itself {origin}, in {games}{opponent}.{purpose}"
        text = strategy_text(file, plan.game.name, base, about)
        return Learned(
            label=file.stem,
            name=file.stem,
            base=plan.base,
            content=weights.to_bytes(),
            file=(file.name, text),
        )

    def _save(self, strategy: Learned, driver: Driver) -> Path:
        file = self._plan.file.with_name(strategy.file[0])
        if kept := write_learned(file, strategy.file[1], strategy.content):
            driver.warn(f"The earlier {file} and its weights are now in {kept}.")
        return file

    def _keep_the_best(self, course: Course, driver: Driver) -> str:
        driver.progress.end()
        if not course.best or course.best[0] is course.checkpoints[0]:
            return "It had learned nothing yet, so no file is written."
        file = self._save(self._as_strategy(course.best[1], self._plan.file), driver)
        return (
            f"Its best checkpoint, after {counted(course.best[0].games, 'game')}, is saved as "
            f"{file}. To go on, give --strategy {file.stem}."
        )

    def _announce(self, driver: Driver) -> None:
        plan, budget = self._plan, self._plan.scenario.budget
        length = f"up to {counted(budget, 'game')}" if budget else f"{plan.seconds / 60:g} min"
        start = "nothing" if plan.from_nothing and plan.start is plan.base else plan.start.label
        opponent = "by itself" if plan.plays_itself else f"against {plan.rival.label}"
        driver.progress.note(
            f"Learning {plan.game.title} from {start}, {opponent}, for {length}. It is measured "
            "on fresh deals at the end."
        )
        if plan.scenario.scheduler:
            driver.warn("It trains on this machine. The cluster plays only the last measurement.")
        for warning in plan.practice.warnings:
            driver.warn(warning)

    def _train(self, course: Course, driver: Driver) -> None:
        told, against = 0, f" v {self._plan.rival.label}" if self._plan.sides.have_rivals else ""

        def tell(games: int, in_all: int) -> None:
            nonlocal told
            share = course.checkpoints[-1].share.value or 0
            result = f"scores {share:.3g}" if self._plan.sides.for_payoff else f"wins {share:.0%}"
            driver.progress.revise(f"Learning, {result}{against}", max(in_all, games))
            driver.progress.advance(games - told)
            told = games

        driver.progress.begin("Learning", self._plan.scenario.budget or 1)
        course.run(tell)
        driver.progress.end()

    def _for_measuring(self, budget: int, driver: Driver) -> int:
        """The games that a budget sets aside for the last measurement."""
        plan, asked = self._plan, self._plan.scenario.n
        # The base stands in for the players that are yet to be made.
        learned, staller = (
            replace(plan.base, label=name) for name in (plan.name, self._staller_file.stem)
        )
        wanted = plan.measurement(learned, staller, asked or FINAL_GAMES)
        room = int(budget * (_MOST_FOR_MEASURING if asked else _FOR_MEASURING))
        if asked and wanted.games > room:
            driver.warn(cut_short("--n", budget, asked * room // wanted.games))
        return max(min(wanted.games, room), wanted.games_a_deal)

    @property
    def _staller_file(self) -> Path:
        return self._plan.file.with_stem(f"{self._plan.name}_endless")

    def __call__(self, driver: Driver, out: Path) -> Results:
        plan, budget, note = self._plan, self._plan.scenario.budget, driver.progress.note
        self._announce(driver)
        cells = [LoadedCell(each, note, driver.warn) for each in plan.practice.cell_specs]
        first = self._first_weights(cells, driver)
        chooser = network_pointer(plan.game, first.header.features, True, note)
        warn_if_slow(chooser, "The learner", driver.warn)
        compile_trainer(note)
        teachers = Teachers(chooser, None if plan.from_nothing else plan.base, plan.rival)
        final = self._for_measuring(budget, driver) if budget else 0
        watched = min(int((budget or 0) * _FOR_HABITS / 2), _HABIT_GAMES)
        practice = budget and budget - driver.games_spent - final - 2 * watched
        with _threads(driver.jobs) as threads:
            trainer = Trainer(cells, teachers, first, plan.plays_itself, threads)
            course = Course(trainer, Allowance(practice, plan.seconds))
            with on_stop(lambda: self._keep_the_best(course, driver)):
                self._train(course, driver)
                assert course.best and course.start
                trained = trainer.games
                watched = watched if budget else min(int(trained * _FOR_HABITS), _HABIT_GAMES)
                habits = list(compare_habits(trainer, course.start, course.best[1], watched))
        driver.games_spent += trainer.games

        learned, staller = self._as_strategy(course.best[1], plan.file), None
        note(f"Saved {self._save(learned, driver)}.")
        if plan.file.parent.resolve() != (plan.catalogue.home / FOLDER).resolve():
            driver.warn(f"To play with it, move {plan.file} and its weights into {FOLDER}/.")
        if course.staller:
            staller = self._as_strategy(
                course.staller, self._staller_file, " Leaves games unfinished."
            )
            self._save(staller, driver)
        usual = FINAL_GAMES if budget else min(max(trained // 10, _FEWEST_FINAL_GAMES), FINAL_GAMES)
        measured = plan.measurement(learned, staller, plan.scenario.n or usual)
        if budget:
            measured.fit(final)
        result = self._result(course, first.header.features, trained, habits)
        with on_stop(lambda: f"The player is saved as {plan.file}."):
            return confirm(driver, measured, result, out)

    def _result(
        self, course: Course, features: Features, trained: int, habits: list[Habit]
    ) -> Learning:
        plan = self._plan
        return Learning(
            strategy=plan.name,
            start=plan.start.label,
            opponent=plan.rival.label,
            plays_itself=plan.plays_itself,
            file=str(plan.file),
            games=trained,
            kept=course.best[0].games if course.best else 0,
            curve=[Point(each.games, each.share, each.unfinished) for each in course.checkpoints],
            habits=habits,
            sees=list(dict.fromkeys(map(member_of, features.each))),
        )


def _prepare(request: Request, **own: Any) -> Play:
    return Learner(LearningPlan(request, **own))


STUDY = Study(Learning, _prepare, learn_document, learn_json)
