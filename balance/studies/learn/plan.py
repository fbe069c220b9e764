"""Who learns what from whom, in which setups, and on how many games. Bad input is refused here."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from balance.errors import BadInput, quoted
from balance.players.finding import FOLDER, LEARNED
from balance.players.learned.files import check_learned_file
from balance.players.learned.strategy import Learned
from balance.players.learned.weights import Weights
from balance.players.loading import load_strategy
from balance.players.notebook import is_from_notebook
from balance.players.scripted.strategy import Scripted
from balance.players.strategies import MISTAKES, Strategy, plain_label
from balance.runs.plan import Plan, too_small
from balance.runs.planning import Combination, combinations_of
from balance.runs.scenario import Variant
from balance.studies.common.study import Request
from balance.studies.common.trials import SCRATCH_SEEDS
from balance.studies.learn.result import (
    AGAINST_ITSELF,
    AGAINST_RIVAL,
    AGAINST_START,
    STALLER,
    START_AGAINST_RIVAL,
)

DEFAULT_MINUTES, MAX_MINUTES = 5.0, 100_000
MAX_SETUPS = 16
FEWEST_GAMES_A_CELL = 300
START = "start"


def _seconds(minutes: object, budget: int | None) -> float:
    if minutes is None:
        return 0.0 if budget else 60 * DEFAULT_MINUTES
    if budget:
        raise BadInput("Give --minutes or --budget, not both.")
    if isinstance(minutes, bool) or not isinstance(minutes, int | float):
        minutes = math.nan
    if not 0 < minutes <= MAX_MINUTES:
        raise BadInput(f"--minutes must be a number above 0, and at most {MAX_MINUTES:,}.")
    return 60.0 * minutes


def _base_of(start: Strategy) -> Scripted:
    if is_from_notebook(start):
        raise BadInput(
            f"Save {start.name} in {FOLDER}/ first, so that the learned file can name it."
        )
    if start.parameters[MISTAKES]:
        raise BadInput("A base only rates moves, so its mistakes would be ignored. Leave them out.")
    if isinstance(start, Learned) and start.overruler:
        raise BadInput(f"{start.name} has rules that outrank its network. Go on from its base.")
    if not isinstance(base := start.base if isinstance(start, Learned) else start, Scripted):
        raise BadInput(f"{start.name} is too slow to be a base. Name a scripted strategy.")
    return base


class LearningPlan:
    def __init__(
        self,
        request: Request,
        against: str | None = None,
        minutes: object = None,
        write: str | None = None,
        setups: Sequence[Combination] = (),
    ) -> None:
        """Unless they are given, its setups are the scenario's cells."""
        self._request, scenario, resolver = request, request.scenario, request.resolver
        if minutes is not None and request.given.get("budget") is None:
            scenario = scenario.with_changes(budget=None)  # A flag overrides the file.
        self.scenario, self.seconds = scenario, _seconds(minutes, scenario.budget)
        self.may_stop_sooner = minutes is None and not scenario.budget
        self.game, self.catalogue, self.players = (
            resolver.game,
            resolver.catalogue,
            resolver.players,
        )
        specs, default = scenario.strategies or [self.catalogue.default], self.catalogue.default
        has_lineups = any(each.strategies for each in scenario.variants.values())
        if specs[1:] or has_lineups or "strategy" in scenario.vary:
            raise BadInput("learn takes one --strategy, its base. Name an opponent with --against.")
        self.sides = self.game.sides(self.players)
        if against and self.game.outcome == "together":
            raise BadInput(
                f"{self.game.title} is won together, so there is nobody to play --against."
            )
        self.start = resolver.strategy(specs[0])
        self.base = _base_of(self.start)
        self.from_nothing = self.base.name == "random" and self.base.script.is_shipped
        self.plays_itself = against is None
        usual = default if self.from_nothing else plain_label(self.base.name, self.base.changed)
        self.rival = load_strategy(usual if against is None else str(against), self.catalogue)
        self.file = Path(write or self.catalogue.home / FOLDER / f"{LEARNED}.toml")
        check_learned_file(self.file, self.catalogue)
        self.name = self.file.stem
        if self.name in (self.rival.name, self.rival.label, self.base.name, START):
            raise BadInput(
                f"{self.file} would take the name {quoted(self.name)} from a strategy that it "
                "learns with. Name another file, with --write."
            )
        self._setups = list(setups or combinations_of(scenario))
        self.practice = self._practice()

    def _cell(self, setup: Combination, name: str | None, first: str, others: str) -> Combination:
        players, _, variant, varied = setup
        lineup = self.game.sides(players or self.players).lineup(first, others)
        changed = Variant(set=variant.set, cards=variant.cards, strategies=lineup)
        return players, name, changed, varied

    def _plan(self, known: list[Strategy], cells: list[Combination], **changes: object) -> Plan:
        return self._request.plan(
            self.scenario.with_changes(**changes),
            known={each.label: each for each in [self.rival, *known]},
            combinations=cells,
        )

    def _practice(self) -> Plan:
        """The base holds the learner's place."""
        if len(self._setups) > MAX_SETUPS:
            raise BadInput(
                f"learn is limited to {MAX_SETUPS} cells, and this has {len(self._setups)}."
            )
        least, budget = FEWEST_GAMES_A_CELL * len(self._setups), self.scenario.budget
        if budget and budget < least:
            raise too_small(budget, "learn from", least)
        cells = [self._cell(each, each[1], self.name, self.rival.label) for each in self._setups]
        seed = self.scenario.seed + SCRATCH_SEEDS
        plan = self._plan([replace(self.base, label=self.name)], cells, seed=seed)
        if len({each.sheets for each in plan.cell_specs}) > 1:
            raise BadInput(
                "learn plays with one set of cards, so its cells must not differ in those."
            )
        if not self.plays_itself and all(each.players == 1 for each in plan.setups):
            raise BadInput("A solo game has no seat for --against.")
        return plan

    def measurement(
        self,
        learned: Strategy,
        staller: Strategy | None,
        games: int,
        weights: Weights | None = None,
    ) -> Plan:
        """Its first two cells have `games` each, and the others half or a quarter as many.

        `weights` are those of a learned start, as they were fitted to today's game.
        """
        (first, *others), name, rival = self._setups, self.name, self.rival.label
        start = replace(self.start, label=START if rival != START else "at first")
        if isinstance(start, Learned):
            start = (
                replace(start, content=weights.to_bytes())
                if weights
                else replace(self.base, label=start.label)
            )
        is_rival = replace(self.rival, label=start.label) == start
        cells = [
            (self._cell(first, AGAINST_RIVAL, name, rival), 1),
            (self._cell(first, START_AGAINST_RIVAL, start.label, rival), 1),
        ]
        if self.sides.have_rivals:
            cells.append((self._cell(first, AGAINST_ITSELF, name, name), 2))
        if self.sides.have_rivals and self.plays_itself and not is_rival:
            cells.append((self._cell(first, AGAINST_START, name, start.label), 2))
        if staller:
            opponent = staller.label if self.plays_itself else rival
            cells.append((self._cell(first, STALLER, staller.label, opponent), 50))
        cells += [
            (self._cell(each, each[1] and f"variant {each[1]}", name, rival), 4) for each in others
        ]
        known = [learned, start, *filter(None, [staller])]
        plan = self._plan(known, [cell for cell, _ in cells]).without_extras()
        for index, (_, fewer) in enumerate(cells):
            plan.resize(index, max(games // fewer, 1))
        if isinstance(start, Learned):  # No file holds these, and a replay needs them.
            plan.manifest.players[start.digest] = start.content
        return plan
