"""From a scenario to its cells. All bad input is refused here, before any game is played."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from balance.engine.digests import rules_digests
from balance.engine.stepping import Stepper
from balance.errors import BadInput, quoted
from balance.kit.chance import STREAMS_VERSION
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.notation import write_value
from balance.players.learned.strategy import Learned
from balance.players.notebook import is_from_notebook
from balance.players.strategies import Strategy
from balance.plurals import counted
from balance.runs.cell_spec import CellSpec
from balance.runs.determinism import constants_in
from balance.runs.manifest_parts import (
    card_info,
    caveats_of,
    game_info,
    learned_info,
    strategy_info,
)
from balance.runs.orders import Orders
from balance.runs.plan import Plan
from balance.runs.resolving import Resolver
from balance.runs.scenario import DEFAULT_GAMES, Scenario, Variant
from balance.runs.storage import manifest as stored
from balance.runs.storage.manifest import CellInfo, Manifest
from balance.version import __version__

MAX_CELLS = 1000
Combination = tuple[int | None, str | None, Variant, dict[str, Any]]
"""What makes a cell: the players, a variant's name and the variant, and the values varied."""


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _grid(scenario: Scenario) -> list[dict[str, Any]]:
    for key, values in scenario.vary.items():
        if not isinstance(values, list | tuple) or not values:
            raise BadInput(f"vary {key}: give a list of values.")
        if len({write_value(value) for value in values}) < len(values):
            raise BadInput(f"vary {key} lists a value twice.")
        if any(key in variant.set for variant in scenario.variants.values()):
            raise BadInput(f"{key} is both varied and set by a variant. Keep one.")
    if len({*(scenario.players or ())}) < len(scenario.players or ()):
        raise BadInput("players lists a number twice.")
    sizes = [scenario.players or [0], scenario.variants or [0], *scenario.vary.values()]
    if (count := math.prod(map(len, sizes))) > MAX_CELLS:
        raise BadInput(f"{count:,} cells is over the limit of {MAX_CELLS:,}.")
    combinations = itertools.product(*scenario.vary.values())
    return [dict(zip(scenario.vary, values, strict=True)) for values in combinations]


def combinations_of(scenario: Scenario) -> Iterator[Combination]:
    variants: dict[Any, Variant] = scenario.variants or {None: Variant()}
    counts: list[Any] = scenario.players or [None]
    for players, name, varied in itertools.product(counts, variants, _grid(scenario)):
        yield players, name, variants[name], varied


class _Cell(NamedTuple):
    info: CellInfo
    cell_spec: CellSpec
    setup: Setup[Any]
    hands: list[list[int]]


class _Planner:
    def __init__(
        self,
        scenario: Scenario,
        resolver: Resolver,
        known: Mapping[str, Strategy],
        catches_up: bool,
        usual: str,
    ) -> None:
        self._catches_up, self._usual = catches_up, usual
        self.scenario, self._resolver, self._known = scenario, resolver, known
        self.source, self.game = resolver.source, resolver.game

    def lineup(
        self, players: int | None, variant: Variant, varied: dict[str, Any]
    ) -> list[Strategy]:
        if "strategy" in varied and not varied["strategy"]:
            raise BadInput("--vary strategy has an empty line-up. Name a strategy in each.")
        specs = varied.get("strategy") or variant.strategies or self.scenario.strategies
        if not isinstance(specs, list | tuple):
            specs = [specs or self._usual or self._resolver.catalogue.default]
        strategies = [self._known.get(s) or self._resolver.strategy(s) for s in map(str, specs)]
        for first, second in itertools.combinations(strategies[:100], 2):
            if first.label == second.label and first != second:
                raise BadInput(f"Two different strategies are labelled {quoted(first.label)}.")
        if len(strategies) == 1:
            count = self.game.usual_players if players is None else players
            self.game.check_players(count)
            return strategies * count
        strategies = self._in_teams(strategies, players)
        if players is not None and players != len(strategies):
            raise BadInput(
                f"A line-up of {len(strategies)} strategies cannot fill "
                f"{counted(players, 'seat')}. Give one strategy for all seats, or leave out the "
                "player count."
            )
        return strategies

    def _in_teams(self, strategies: list[Strategy], players: int | None) -> list[Strategy]:
        """One strategy for each team fills it. Those that can fill whole teams are seated so."""
        game, by_label = self.game, {each.label: each for each in strategies}
        if not game.teams:
            return strategies
        game.check_players(count := players or max(len(strategies), game.usual_players))
        sides = game.sides(count)
        if sides.can_swap and len(strategies) == len(sides):
            return [strategies[side] for side in sides.of_seat]
        partners = sides.as_partners([each.label for each in strategies])
        is_whole = partners and self.scenario.rotate and len(strategies) == count
        return [by_label[label] for label in partners] if is_whole else strategies

    def cell(self, index: int, combination: Any) -> _Cell:
        players, name, variant, varied = combination
        scenario, game = self.scenario, self.game
        lineup = self.lineup(players, variant, varied)
        labels = [each.label for each in lineup]
        game.check_players(len(lineup))
        sides, rotates = game.sides(len(lineup)), scenario.rotate and len({*labels}) > 1
        as_partners = (
            rotates
            and sides.can_swap
            and all(len({labels[s] for s in team}) == 1 for team in sides.teams)
        )
        rotations = len(sides.teams if as_partners else labels) if rotates else 1
        changes = scenario.set | variant.set | varied
        folder = changes.pop("cards") if "cards" in varied else variant.cards or scenario.cards
        if "strategy" in varied:
            del changes["strategy"]
        cards = self._resolver.cards_in(folder if folder is None else str(folder))
        constants = constants_in(self.source, lineup)
        setup, rules = self._resolver.set_up(labels, changes, cards)
        for strategy in dict.fromkeys(lineup):
            self._resolver.admit(strategy, setup.cards, as_stored=not self._catches_up)
        sheets, twins = setup.cards.as_csv(), self._resolver.twins(setup, rules, lineup)
        info = CellInfo(
            cell=index,
            variant=name,
            vary=varied,
            set=scenario.set | variant.set | varied,
            reference_cell=None,
            lineup=[strategy_info(each) for each in lineup],
            rotations=rotations,
            reorders=Orders((*labels,), rotations, sides.teams if as_partners else ()).reorders,
            outcome=game.outcome,
            teams=[[*team] for team in sides.teams],
            as_partners=as_partners,
            settings=json.loads(json.dumps(dict(setup.settings))),
            sheets={sheet: text_hash(text) for sheet, text in sheets.items()},
            cards=[card_info(game, setup, c, rules, twins.get(c.number, 0)) for c in setup.cards],
            caveats=caveats_of(self.source, setup, lineup),
            prepared={} if self.source.is_shipped else rules_digests(rules),
            payouts={each.name: list(each.payouts(setup)) for each in game.luck if each.payouts},
            deals=-(-(scenario.n or DEFAULT_GAMES) // rotations),
        )
        given = {key: value for key, value in changes.items() if not key.startswith("card.")}
        cell_spec = CellSpec(
            self.source,
            json.dumps(given),
            (*sheets.items(),),
            (*lineup,),
            rotations,
            scenario.seed,
            as_partners=as_partners,
            digests=(*(constants | info.prepared).items(),),
        )
        return _Cell(info, cell_spec, setup, _hands(game, rules))


def _reference_of(cell: CellInfo, cells: list[CellInfo]) -> int | None:
    alike = [other for other in cells if other.players == cell.players]
    first = [
        o for o in alike if o.variant == cells[0].variant != cell.variant and o.vary == cell.vary
    ]
    reference = (first or alike)[0].cell
    return None if reference == cell.cell else reference


def make_plan(
    scenario: Scenario,
    command: str = "",
    command_line: str = "",
    *,
    known: Mapping[str, Strategy] | None = None,
    resolver: Resolver | None = None,
    combinations: Sequence[Combination] = (),
    catches_up: bool = False,
    usual: str = "",
) -> Plan:
    """A study may hand over strategies by name, cells in place of the scenario's, and the `usual`
    strategy, for where none is named."""
    resolver = resolver or Resolver(scenario)
    planner, wanted = (
        _Planner(scenario, resolver, known or {}, catches_up, usual),
        combinations or combinations_of(scenario),
    )
    made = [planner.cell(index, each) for index, each in enumerate(wanted)]
    cells, setups = [each.info for each in made], [each.setup for each in made]
    for cell in cells:
        cell.reference_cell = _reference_of(cell, cells)
    # Any more than these go in a table of their own.
    game, width = planner.game, max(len(hand) for each in made for hand in each.hands)
    about = game_info(game, setups)
    left_out = tuple(name for name in game.metrics if name not in about.metrics)
    cell_specs = [replace(each.cell_spec, dealt_width=width, left_out=left_out) for each in made]
    strategies = [strategy for cell_spec in cell_specs for strategy in cell_spec.lineup]
    habits = {each.digest: each.habit for each in strategies}
    own_files = planner.source.bundle.files if planner.source.bundle else ()
    manifest = Manifest(
        format=1,
        versions=stored.Versions(
            package=__version__,
            rules=game.rules_version,
            rules_hash=planner.source.digest,
            streams=STREAMS_VERSION,
        ),
        command=command,
        command_line="" if any(map(is_from_notebook, strategies)) else command_line,
        scenario=scenario.as_toml(),
        seed=scenario.seed,
        precision=scenario.precision,
        dealt_width=width,
        game=about,
        cells=cells,
        sheets={text_hash(text): text for cell_spec in cell_specs for _, text in cell_spec.sheets},
        rules_files={f"{file.module.replace('.', '/')}.py": file.text for file in own_files},
        learned={k: learned_info(each) for k, each in habits.items() if isinstance(each, Learned)},
        sources=dict(sorted({each.digest: each.sources for each in strategies}.items())),
    )
    manifest.format = manifest.needs_format()
    plan = Plan(manifest, cell_specs, game, setups, resolver.notes, readings=resolver.readings)
    plan.catches_up = catches_up
    dealt = {number for hand in made[0].hands for number in hand}
    plan.dealt_groups = {card.group for card in setups[0].cards if card.number in dealt}
    for each in resolver.readings:
        (plan.notes if each.is_plain else plan.warnings).append(each.line)
        plan.warnings += each.notes
    return plan


def _hands(game: Game, rules: Any) -> list[list[int]]:
    """The cards that one setup deals to each seat."""
    try:
        table = Stepper(game, rules).opening()
    except Exception:  # Play itself reports a broken setup, with its line.
        return [[]]
    return [[*table.dealt[seat]] for seat in range(rules.players)]
