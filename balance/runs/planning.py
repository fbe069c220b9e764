"""From a scenario to its cells. All bad input is refused here, before any game is played."""

import hashlib
import itertools
import json
import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from balance.engine.chance import STREAMS_VERSION
from balance.engine.digests import rules_digests
from balance.engine.game import Game
from balance.engine.settings import Setup
from balance.errors import BadInput, nearest, quoted
from balance.games import GameSource, find_game
from balance.notation import write_value
from balance.players.finding import Catalogue
from balance.players.guards import check_card_names
from balance.players.loading import load_strategy
from balance.players.notebook import is_from_notebook
from balance.players.strategies import Strategy
from balance.plurals import counted
from balance.runs import manifest as stored
from balance.runs.blocks import most_games
from balance.runs.cell_spec import CellSpec
from balance.runs.manifest import CellInfo, Manifest
from balance.runs.manifest_parts import card_info, caveats_of, game_info, strategy_info
from balance.runs.orders import has_several_orders
from balance.runs.scenario import DEFAULT_GAMES, Scenario, Variant
from balance.runs.steadiness import constants_in
from balance.runs.twins import find_twins, names_looked_up
from balance.sheets.cards import Cards
from balance.sheets.readings import Reading, with_doubts
from balance.version import __version__

MAX_CELLS = 1000
LONG_RUN = 1_000_000
SHIPPED_SHEETS = "shipped"
Combination = tuple[int | None, str | None, Variant, dict[str, Any]]
"""What makes a cell: the players, a variant's name and the variant, and the values varied."""


@dataclass
class Plan:
    manifest: Manifest
    cell_specs: list[CellSpec]
    game: Game
    setups: list[Setup[Any]]
    warnings: list[str] = field(default_factory=list)
    """Said before play, and again with the results."""
    notes: list[str] = field(default_factory=list)
    """Said only before play."""
    readings: list[Reading] = field(default_factory=list)

    @property
    def games(self) -> int:
        """The most that it plays, experiments included."""
        return sum(map(most_games, self.manifest.cells))

    @property
    def games_a_deal(self) -> int:
        """What one deal in every cell takes."""
        return sum(most_games(cell, 1) for cell in self.manifest.cells)

    @property
    def announcement(self) -> str:
        cells = self.manifest.cells
        first = max(cells, key=lambda cell: len(cell.studied))
        bound = "up to " if self.manifest.precision or first.studied else ""
        text = f"Playing {bound}{counted(self.games, 'game')} of {self.game.title}"
        text += f" in {len(cells):,} cells" if len(cells) > 1 else ""
        if first.studied:
            ways = "given, taken, left, banned" if first.picked else "given, banned"
            text += (
                f": {counted(len(first.studied), 'card')} {ways} and removed on "
                f"{counted(first.experiment_deals, 'deal')}"
            )
        return f"{text}."

    def fit(self, budget: int) -> None:
        """Shrink every cell in proportion, if need be, to stay within a budget."""
        games, least = self.games, self.games_a_deal
        if budget < least:
            raise too_small(budget, "play one deal in every cell", least)
        for cell in self.manifest.cells if games > budget else ():
            # Each keeps its first deal, and a share of the rest.
            cell.deals, cell.experiment_deals = (
                deals and 1 + (deals - 1) * (budget - least) // (games - least)
                for deals in (cell.deals, cell.experiment_deals)
            )

    def keep_one_order(self, index: int) -> None:
        """Seat a cell as the first release did, to go on with what that stored."""
        self.manifest.cells[index].reorders, self.manifest.format = False, 1
        self.cell_specs[index] = replace(self.cell_specs[index], reorders=False)

    def resize(self, index: int, games: int) -> None:
        """Give one cell its own number of games."""
        cell = self.manifest.cells[index]
        cell.deals = -(-games // cell.rotations)
        cell.experiment_deals = cell.deals if cell.has_experiments else 0

    def on_separate_deals(self) -> "Plan":
        """Give each cell deals of its own, so that their figures are independent."""
        for cell, cell_spec in zip(self.manifest.cells, list(self.cell_specs), strict=True):
            cell.seed_offset = cell.cell << 32
            self.cell_specs[cell.cell] = replace(cell_spec, seed=cell_spec.seed + cell.seed_offset)
        return self

    def mark_long_runs(self) -> None:
        """With `--precision`, or in a review, the number of games is not known beforehand."""
        games: Counter[object] = Counter()
        is_open_ended = self.manifest.precision or self.manifest.command == "review"
        for cell_spec, cell in zip(self.cell_specs, self.manifest.cells, strict=True):
            games[cell_spec.code] += 0 if is_open_ended else cell.deals * cell.rotations
        self.cell_specs = [
            replace(each, long_run=games[each.code] >= LONG_RUN) for each in self.cell_specs
        ]

    def without_extras(self) -> "Plan":
        """Skip card counts, scores by round and differences, for runs that only a search reads."""
        for cell in self.manifest.cells:
            cell.detail_deals, cell.reference_cell = 0, None
        return self


def too_small(budget: int, purpose: str, least: int) -> BadInput:
    return BadInput(
        f"A budget of {counted(budget, 'game')} is too small to {purpose}. Give at least {least:,}."
    )


def cut_short(flag: str, budget: int, games: int) -> str:
    return (
        f"The budget of {counted(budget, 'game')} has no room for {flag}, so each cell plays "
        f"{games:,} at most."
    )


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def sheet_folders(game: Game, name: str | None) -> list[Path]:
    """A designer's folder, or one of the game's own other sets of sheets."""
    if name is None:
        return []
    if os.path.exists(name):  # noqa: PTH110  (it does not raise on an impossible name)
        return [Path(name)]
    inside = game.sheet_folder.glob("*") if game.sheet_folder else ()
    own = {path.name: path for path in inside if path.is_dir()}
    if name in own:
        return [own[name]]
    if name == SHIPPED_SHEETS:
        return []
    nearby = [*own, *(str(path) for path in Path().glob("cards/*"))]
    hint = nearest(name, nearby) if nearby else "`balance init .` writes sheets to edit."
    raise BadInput(f"There is no sheet folder {quoted(name)}. {hint}")


def cards_for(game: Game, scenario: Scenario) -> Cards:
    """Of a scenario with one set of sheets."""
    return game.read_cards(*sheet_folders(game, scenario.cards), columns=scenario.columns)


class _Cell(NamedTuple):
    info: CellInfo
    cell_spec: CellSpec
    setup: Setup[Any]
    dealt_width: int


class _Planner:
    def __init__(
        self, scenario: Scenario, known: Mapping[str, Strategy], decks: Mapping[str, Cards]
    ) -> None:
        self.scenario, self._decks = scenario, decks
        self.source: GameSource = find_game(scenario.game, Path(scenario.home))
        self.game = self.source.load()
        self.catalogue = Catalogue(self.game.name, Path(scenario.home))
        self.strategy = cache(lambda spec: known.get(spec) or load_strategy(spec, self.catalogue))
        self.code, self.twins = self.source.texts, dict[object, dict[int, int]]()
        self.cards, self.readings = cache(self._read_cards), list[Reading]()

    def _read_cards(self, name: str | None) -> Cards:
        if name and name in self._decks:
            return self._decks[name]
        scenario, folders = self.scenario, sheet_folders(self.game, name)
        others = [
            scenario.cards,
            scenario.vary.get("cards"),
            *(v.cards for v in scenario.variants.values()),
        ]
        is_theirs = os.path.exists(name or "") or not any(others)  # noqa: PTH110
        cards = self.game.read_cards(*folders, columns=scenario.columns if is_theirs else {})
        # The shipped sheets need no introduction.
        own = str(self.game.sheet_folder) if self.source.is_shipped else "\0"
        self.readings += [each for each in cards.readings if not each.place.startswith(own)]
        return cards

    def grid(self) -> list[dict[str, Any]]:
        scenario = self.scenario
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

    def combinations(self) -> Iterator[Combination]:
        variants: dict[Any, Variant] = self.scenario.variants or {None: Variant()}
        counts: list[Any] = self.scenario.players or [None]
        for players, name, varied in itertools.product(counts, variants, self.grid()):
            yield players, name, variants[name], varied

    def lineup(
        self, players: int | None, variant: Variant, varied: dict[str, Any]
    ) -> list[Strategy]:
        if "strategy" in varied and not varied["strategy"]:
            raise BadInput("--vary strategy has an empty line-up. Name a strategy in each.")
        specs = varied.get("strategy") or variant.strategies or self.scenario.strategies
        specs = specs if isinstance(specs, list | tuple) else [specs or self.catalogue.default]
        strategies = [self.strategy(str(spec)) for spec in specs]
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
        for strategy in lineup:
            strategy.require_fair(game)
        labels = [each.label for each in lineup]
        game.check_players(len(lineup))
        sides, rotates = game.sides(len(lineup)), scenario.rotate and len({*labels}) > 1
        as_partners = (
            rotates
            and sides.can_swap
            and all(len({labels[s] for s in team}) == 1 for team in sides.teams)
        )
        moving = [labels[team[0]] for team in sides.teams] if as_partners else labels
        rotations = len(moving) if rotates else 1
        changes = scenario.set | variant.set | varied
        folder = changes.pop("cards") if "cards" in varied else variant.cards or scenario.cards
        if "strategy" in varied:
            del changes["strategy"]
        cards: Cards = self.cards(folder if folder is None else str(folder))
        constants = constants_in(self.source, lineup)
        setup = game.make_setup(labels, changes, cards)
        rules = game.make_rules(setup)
        for script in dict.fromkeys(script for each in lineup for script in each.scripts):
            check_card_names(script, setup.cards)
        sheets = setup.cards.as_csv()
        code = [text for each in dict.fromkeys(lineup) for text in each.sources.values()]
        named = names_looked_up([*code, *self.code])
        key = *sheets.values(), len(lineup), repr(setup.settings), named
        if (twins := self.twins.get(key)) is None:
            twins = self.twins[key] = find_twins(game, setup, rules, named)
        info = CellInfo(
            cell=index,
            variant=name,
            vary=varied,
            set=scenario.set | variant.set | varied,
            reference_cell=None,
            lineup=[strategy_info(each) for each in lineup],
            rotations=rotations,
            reorders=rotations > 1 and has_several_orders(moving),
            outcome=game.outcome,
            teams=[[*team] for team in sides.teams],
            as_partners=as_partners,
            settings=json.loads(json.dumps(dict(setup.settings))),
            sheets={sheet: text_hash(text) for sheet, text in sheets.items()},
            cards=[card_info(game, setup, c, rules, twins.get(c.number, 0)) for c in setup.cards],
            caveats=caveats_of(game, setup, lineup),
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
            reorders=info.reorders,
            as_partners=as_partners,
            digests=(*(constants | info.prepared).items(),),
        )
        return _Cell(info, cell_spec, setup, _dealt_width(game, rules))


def _reference_of(cell: CellInfo, cells: list[CellInfo]) -> int | None:
    alike = [other for other in cells if other.players == cell.players]
    first = [
        o for o in alike if o.variant == cells[0].variant != cell.variant and o.vary == cell.vary
    ]
    reference = (first or alike)[0].cell
    return None if reference == cell.cell else reference


def with_handicap(game: Game, setup: Setup[Any], step: int) -> dict[str, object]:
    """The setting that changes seat 1's handicap by `step`."""
    assert game.handicap is not None
    first, *others = game.handicap.values(setup)
    return {game.handicap.setting: [first + step, *others]}


def add_price(plan: Plan, variant: str | None = None) -> None:
    """Plan paired runs with seat 1's handicap one higher and, where that is legal, one lower."""
    game = plan.game
    if game.handicap is None:
        raise BadInput(f"{game.title} declares no handicap, so nothing can be priced in one.")
    for cell, cell_spec, setup in zip(
        plan.manifest.cells, plan.cell_specs, plan.setups, strict=True
    ):
        if variant not in (None, cell.variant):
            continue
        cell.experiment_deals = cell.experiment_deals or cell.deals
        for step in (1, -1):
            changes = json.loads(cell_spec.settings) | with_handicap(game, setup, step)
            try:
                game.make_rules(game.make_setup(setup.lineup, changes, setup.cards))
            except BadInput:
                continue
            cell.handicap_steps.append(step)


def combinations_of(scenario: Scenario) -> Iterator[Combination]:
    return _Planner(scenario, {}, {}).combinations()


def make_plan(
    scenario: Scenario,
    command: str = "sweep",
    command_line: str = "",
    *,
    known: Mapping[str, Strategy] | None = None,
    decks: Mapping[str, Cards] | None = None,
    combinations: Sequence[Combination] = (),
) -> Plan:
    """A study may hand over strategies and cards by name, and cells in place of the scenario's."""
    planner = _Planner(scenario, known or {}, decks or {})
    wanted = combinations or planner.combinations()
    with with_doubts(planner.readings):
        made = [planner.cell(index, each) for index, each in enumerate(wanted)]
    cells, setups = [each.info for each in made], [each.setup for each in made]
    for cell in cells:
        cell.reference_cell = _reference_of(cell, cells)
    game, width = planner.game, max(each.dealt_width for each in made)
    about = game_info(game, setups)
    left_out = tuple(name for name in game.metrics if name not in about.metrics)
    cell_specs = [replace(each.cell_spec, dealt_width=width, left_out=left_out) for each in made]
    strategies = [strategy for cell_spec in cell_specs for strategy in cell_spec.lineup]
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
        sources=dict(sorted({each.digest: each.sources for each in strategies}.items())),
    )
    manifest.format = manifest.needs_format()
    plan = Plan(
        manifest, cell_specs, game, setups, [*planner.source.notes, *planner.catalogue.notes]
    )
    plan.readings = planner.readings
    for each in planner.readings:
        (plan.notes if each.is_plain else plan.warnings).append(each.line)
        plan.warnings += each.notes
    if scenario.price and command == "sweep":
        add_price(plan)
    return plan


def _dealt_width(game: Game, rules: Any) -> int:
    """The most cards that one setup deals to a seat. Any more go in a table of their own."""
    table = game.table()
    try:
        game.setup(rules, table)
    except Exception:  # Play itself reports a broken setup, with its line.
        return 0
    return max(len(table.dealt[seat]) for seat in range(rules.players))
