"""Trains a player, writes it down, and then measures it on deals that it never saw."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.players.finding import FOLDER
from balance.players.learned.files import strategy_text, write_learned
from balance.players.learned.strategy import Learned
from balance.players.learned.trajectory import FIRST_CARD
from balance.players.learned.weights import Weights
from balance.players.strategies import plain_label
from balance.plurals import counted
from balance.runs.cell_spec import LoadedCell
from balance.runs.plan import cut_short
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver, replayable_training
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Play, Request, Study
from balance.studies.common.trials import confirm
from balance.studies.learn.habits import compare_habits
from balance.studies.learn.page import learn_document, learn_json
from balance.studies.learn.plan import LearningPlan
from balance.studies.learn.result import Learning, Point
from balance.training.arena import Arena, arena_for
from balance.training.best_reply import tested
from balance.training.compiling import member_of
from balance.training.course import Allowance, Course
from balance.training.samples import GAMES_A_CELL
from balance.training.starting import Start
from balance.training.trainer import Trainer

FINAL_GAMES, _HABIT_GAMES = 20_000, 4000
_FOR_MEASURING, _MOST_FOR_MEASURING, _FOR_HABITS, _FOR_BEST_REPLY = 0.08, 0.5, 0.02, 0.12
"""Shares of a budget."""
_FEWEST_FINAL_GAMES, _FEWEST_FOR_BEST_REPLY = 200, 200
_NOTHING_YET = "It had learned nothing yet, so no file is written."
_AFTER_PRACTICE = 0.08
"""Of its time, for measuring."""


class Learner:
    def __init__(self, plan: LearningPlan) -> None:
        self._plan, self._told, self._has_begun = plan, 0, False

    def _first_weights(self, cells: list[LoadedCell], driver: Driver) -> Weights:
        plan, budget = self._plan, self._plan.scenario.budget
        games = min(max((budget or 10**6) // 200 // len(cells), 2), GAMES_A_CELL)
        start = Start(cells, plan.base, driver.progress.note, driver.warn, games)
        if isinstance(plan.start, Learned):
            weights = start.going_on_from(plan.start.weights)
        else:
            weights = start.afresh(uses_base=not plan.from_nothing)
        driver.games_spent += start.games
        return weights.with_header(best_reply=None)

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
        games = (best := course.so_far).header.games - course.start.header.games
        if not games:
            return _NOTHING_YET
        file = self._save(self._as_strategy(best, self._plan.file), driver)
        return (
            f"Its best checkpoint, after {counted(games, 'game')}, is saved as {file}. To go on, "
            f"give --strategy {file.stem}."
        )

    def _announce(self, driver: Driver) -> None:
        plan, budget = self._plan, self._plan.scenario.budget
        length = (
            f"for up to {counted(budget, 'game')}" if budget else f"for {plan.seconds / 60:g} min"
        )
        length = f"until it stops improving, or {length}" if plan.may_stop_sooner else length
        start = "nothing" if plan.from_nothing and plan.start is plan.base else plan.start.label
        opponent = "by itself" if plan.plays_itself else f"against {plan.rival.label}"
        driver.progress.note(
            f"Learning {plan.game.title} from {start}, {opponent}, {length}. It is measured "
            "on fresh deals at the end."
        )
        if plan.scenario.scheduler:
            driver.warn("It trains on this machine. The cluster plays only the last measurement.")
        for warning in plan.practice.warnings:
            driver.warn(warning)

    def _tell(self, driver: Driver, arena: Arena, title: str, in_all: int) -> None:
        driver.progress.revise(title, max(in_all, arena.games))
        driver.progress.advance(arena.games - self._told)
        self._told = arena.games

    def _title(self, course: Course) -> str:
        gain = course.checkpoints[-1].gain
        if gain is None or gain.value is None:
            return "Learning"
        amount = f"{gain.value:+.2g}" if self._plan.sides.for_payoff else f"{gain.value:+.1%}"
        return f"Learning, {amount} on its earlier self"

    def _train(self, arena: Arena, first: Weights, final: int, driver: Driver) -> Learning:
        """Saves the player, and perhaps one that stalls. `final` games are to be left over."""
        plan, budget = self._plan, self._plan.scenario.budget or 0
        watched, replying = int(budget * _FOR_HABITS / 2), int(budget * _FOR_BEST_REPLY)
        watched, replying = (
            min(watched, _HABIT_GAMES),
            replying * (replying >= _FEWEST_FOR_BEST_REPLY),
        )
        practice = budget and budget - driver.games_spent - final - 2 * watched - replying
        trainer = Trainer(arena, first, None if plan.plays_itself else plan.rival)
        trainer.look_around(practice or 1000 * plan.seconds)
        seconds = plan.seconds * (1 - _FOR_BEST_REPLY) or math.inf
        course = Course(trainer, Allowance(practice, seconds, plan.may_stop_sooner), plan.rival)
        driver.progress.begin("Learning", budget or 1)
        driver.progress.foresee(plan.seconds * (1 + _AFTER_PRACTICE))
        self._has_begun = True
        with on_stop(lambda: self._keep_the_best(course, driver)):
            course.run(lambda in_all: self._tell(driver, arena, self._title(course), in_all))
            trained, ending = arena.games, course.ending
            best = course.best.with_header(was_improving=ending == "still improving")
            if not budget:
                watched = min(int(trained * _FOR_HABITS), _HABIT_GAMES)
                replying = max(int(trained * _FOR_BEST_REPLY), _FEWEST_FOR_BEST_REPLY)
            title, in_all = "Training a rival to beat it", trained + replying
            if replying:
                best = tested(
                    arena, best, replying, lambda _: self._tell(driver, arena, title, in_all)
                )
            habits = [*compare_habits(arena, course.start, best, plan.rival, watched)]
        driver.progress.end()
        driver.games_spent += arena.games
        self._learned, self._staller = self._as_strategy(best, plan.file), None
        driver.progress.note(f"Saved {self._save(self._learned, driver)}.")
        if course.staller:
            about = " Leaves games unfinished."
            self._staller = self._as_strategy(course.staller, self._staller_file, about)
            self._save(self._staller, driver)
        cards, uses = arena.cell.cards, trainer.subsidies.uses[FIRST_CARD:]
        return Learning(
            strategy=plan.name,
            start=plan.start.label,
            opponent=plan.rival.label,
            plays_itself=plan.plays_itself,
            file=str(plan.file),
            games=trained,
            kept=course.kept,
            curve=[Point(each.games, each.share, each.unfinished) for each in course.checkpoints],
            gains=[each.gain for each in course.checkpoints if each.gain],
            ending=ending,
            habits=habits,
            tried={card.name: int(uses[card.number]) for card in cards if uses[card.number]},
            sees=list(dict.fromkeys(map(member_of, first.header.features.each))),
        )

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
        final = self._for_measuring(budget, driver) if budget else 0
        with (
            replayable_training(plan.practice),
            on_stop(lambda: _NOTHING_YET * (not self._has_begun), or_failure=False),
        ):
            cells = [LoadedCell(each, note, driver.warn) for each in plan.practice.cell_specs]
            first = self._first_weights(cells, driver)
            with arena_for(cells, first.header, plan.base, driver.jobs, note, driver.warn) as arena:
                result = self._train(arena, first, final, driver)
        if plan.file.parent.resolve() not in (each.resolve() for each in plan.catalogue.folders):
            driver.warn(f"To play with it, move {plan.file} and its weights into {FOLDER}/.")
        usual = min(max(result.games // 10, _FEWEST_FINAL_GAMES), FINAL_GAMES)
        games = plan.scenario.n or (FINAL_GAMES if budget else usual)
        measured = plan.measurement(self._learned, self._staller, games, first)
        if budget:
            measured.fit(final)
        with on_stop(lambda: f"The player is saved as {plan.file}."):
            return confirm(driver, measured, result, out)


def _prepare(request: Request, **own: Any) -> Play:
    return Learner(LearningPlan(request, **own))


STUDY = Study(Learning, _prepare, learn_document, learn_json)
