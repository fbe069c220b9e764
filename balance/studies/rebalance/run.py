"""`balance rebalance`: moves many cards at once towards even worth, and confirms it afresh."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from balance.errors import BadInput, BalanceError
from balance.importers.sheets.rewriting import Originals
from balance.players.finding import LEARNED
from balance.plurals import counted
from balance.runs.plan import Plan, cut_short, too_small
from balance.runs.resolving import sheet_folders
from balance.runs.storage.memory_store import MemoryStore
from balance.runs.storage.store import locked, run_in
from balance.stats.estimators.moments import Array
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.standings import (
    FREE_FIGURES,
    GIFT,
    PICK,
    Peers,
    peers_in,
)
from balance.studies.common.card_experiments import cards_named
from balance.studies.common.card_numbers import CardNumber, card_numbers_in, limits_in
from balance.studies.common.driver import Driver
from balance.studies.common.goals import Goal, add_studies_for, goals_of
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import CardEdit, Request, Studied, Study
from balance.studies.common.trials import Trial, Trials, confirm
from balance.studies.common.tunables import edits_of
from balance.studies.rebalance.deck_folder import check_folder, write_folder
from balance.studies.rebalance.deck_model import DeckModel, Family, Unit
from balance.studies.rebalance.judging import (
    AFTER,
    BEFORE,
    UNCONFIRMED,
    WEIGHTS,
    held_near,
    is_better,
)
from balance.studies.rebalance.page import proposals, rebalance_document, rebalance_json
from balance.studies.rebalance.result import Rebalanced, edit_sentences
from balance.text import as_markdown

DEFAULT_BUDGET = 13_000_000
_AIM = 0.8
_ROUNDS = ((1, 3, 0), (1, 2, 0), (2, 2, 0), (2, 1, 1), (3, 1, 2), (3, 1, 5))
"""Each round's share of the games, how far it may move a tunable, and the extra charge for that.

A late move is charged most, as no later round can answer what it does to other cards.
"""
_FEWEST_PROBES, _MOST_PROBES, _BOLD_ROUNDS = 8, 24, 3
_FINAL_SHARE, _MOST_FINAL_DEALS, _SECOND_PLAYER_SHARE = 0.16, 1_000_000, 0.1
_PILOT_DEALS = 100
_FEWEST_FREE_DEALS, _FEWEST_TRIED_DEALS = 10_000, 3000


class Rebalancer:
    """Making one refuses all that can be refused before a game is played."""

    model: DeckModel | None = None
    goals: Sequence[Goal] = ()
    _first_round: MemoryStore | None = None

    def __init__(self, request: Request, write: str | None = None) -> None:
        if not write:
            raise BadInput("Name a folder for the new sheets, as in --write rebalanced.")
        self.request, self.folder = request, (folder := Path(write))
        self.scenario = scenario = request.scenario.with_changes(precision=None)
        self.base = base = request.plan(scenario)
        self.tunables = self._tunables()
        self.start = np.array([tunable.nearest(tunable.today) for tunable in self.tunables])
        if (forced := len(edits_of(self.tunables, self.start))) > (scenario.max_edits or forced):
            raise BadInput(
                f"The bounds alone need {counted(forced, 'edit')}, which is over --max-edits."
            )
        own = [base.game.sheet_folder] if base.game.sheet_folder else []
        self.sources = [*own, *sheet_folders(base.game, scenario.cards)]
        check_folder(folder, self.sources)
        self.originals = Originals(base.game.sheets, self.sources, scenario.columns)
        for tunable in self.tunables:
            self.originals.require_read(tunable.column)
        self._sheets_with({})
        self.trials = Trials(request)
        groups = {tunable.cards[0].group for tunable in self.tunables}
        self.peers = [each for each in peers_in(base.manifest.game) if groups & {*each.groups}]
        add_studies_for(base, scenario)
        self._best = np.array([each.today for each in self.tunables])
        """The deck that the search has reached."""
        self.budget = scenario.budget or DEFAULT_BUDGET
        self._require_budget(
            {each: PICK for each in self.peers if each.got_by not in ("", "drawn")}
        )

    def _tunables(self) -> list[CardNumber]:
        base, scenario = self.base, self.scenario
        cell, game = base.manifest.cells[0], base.manifest.game
        locked = cards_named(base, scenario.lock, "--lock")[0] if scenario.lock else []
        numbers = [number for number in cards_named(base, scenario.only)[0] if number not in locked]
        if not numbers:
            raise BadInput("--lock leaves no card to change.")
        for card in (
            cell.cards[n - 1] for n in numbers if cell.cards[n - 1].group not in game.groups
        ):
            raise BadInput(f"--only: {card.name} is in none of the groups that {game.title} ranks.")
        limits = limits_in(base, scenario.bound, scenario.search)
        tunables = card_numbers_in(base, numbers, scenario.column, limits)
        changeable = {tunable.column for tunable in tunables}
        for heading in scenario.column:
            if not changeable & {sheet.column_for(heading) for sheet in base.game.sheets}:
                raise BadInput(
                    f"--column {heading}: none of these cards has a number there that may change."
                )
        if not tunables:
            raise BadInput(
                "None of these cards has a price or a payout that may change. Name a column of "
                "whole numbers with --column, or declare the game's levers."
            )
        return tunables

    def _trial(self, leads: dict[Peers, str], edits: dict[str, int], deals: int) -> Trial:
        cell = self.base.manifest.cells[0]

        def measured_by(figure: str) -> set[int]:
            return {n for each, lead in leads.items() if lead == figure for n in each.numbers(cell)}

        picked, studied = measured_by(PICK) | {*cell.picked}, measured_by(GIFT) | {*cell.studied}
        return Trial(
            deals, edits, picked=[*picked], studied=[*studied], priced_by=cell.handicap_steps
        )

    def _require_budget(self, leads: dict[Peers, str]) -> int:
        """Returns the games that one deal of one deck takes."""
        trial = self._trial(leads, {}, 1)
        a_deal = self.trials.plan([trial]).games_a_deal
        deals = _FEWEST_TRIED_DEALS if trial.picked or trial.studied else _FEWEST_FREE_DEALS
        if self.budget < deals * a_deal:
            raise too_small(self.budget, "tell these cards apart", deals * a_deal)
        return a_deal

    def _pilot(self, driver: Driver) -> dict[Peers, str]:
        """The figure for each set of peers, of those that this game turns out to have."""
        ((cell, *_),) = self.trials.play(driver, [self._trial({}, {}, _PILOT_DEALS)], "Looking")
        if reason := why_uninformative(cell):
            raise BadInput(f"{reason}, so they cannot show what a card is worth.")
        game, leads = self.base.game, {}
        for peers in self.peers:
            lead = peers.worth(cell, can_pick=bool(game.card_moves))
            if not lead and not game.can_give:
                raise BadInput(
                    f"Nothing measures the {peers.title}: they are never dealt or drawn, and "
                    f"{game.title} declares neither card_moves nor give."
                )
            leads[peers] = lead or GIFT
        return leads

    def _family(self, peers: Peers, lead: str, cell: CellResult) -> Family:
        by_cards: dict[tuple[int, ...], list[int]] = {}
        for index, tunable in enumerate(self.tunables):
            if tunable.cards[0].group in peers.groups:
                by_cards.setdefault(tuple(card.number for card in tunable.cards), []).append(index)
        edited = {number for numbers in by_cards for number in numbers}
        by_cards |= {(n,): [] for n in peers.numbers(cell.info) if n not in edited}
        units = [Unit(cell.info.cards[n[0] - 1].name, len(n), own) for n, own in by_cards.items()]
        weights = WEIGHTS if lead in FREE_FIGURES else {lead: 1.0}
        weights = {name: each for name, each in weights.items() if peers.measured(cell, name)}
        if not weights:
            raise BadInput(f"No player ever had the choice of one of the {peers.title}.")
        return Family(units, {name: each / sum(weights.values()) for name, each in weights.items()})

    def _probes(self, deck: Array, chance: np.random.Generator, share: float) -> list[Array]:
        """Decks around this one. In each, about `share` of the tunables are a step up or down."""
        # The length follows all of them at once, so it takes more decks to tell more apart.
        count = min(max(len(self.tunables) // 2, _FEWEST_PROBES), _MOST_PROBES)
        moved = round(count * share / 2)
        ways = np.repeat([-1, 1, 0], [moved, moved, count - 2 * moved])
        by_tunable = [
            [
                tunable.neighbour(int(value), int(way)) if way else value
                for way in chance.permutation(ways)
            ]
            for tunable, value in zip(self.tunables, deck, strict=True)
        ]
        return list(np.array(by_tunable).T)

    def _model(self, leads: dict[Peers, str], cells: list[CellResult]) -> DeckModel:
        """`cells` are of the deck as it is."""
        self.goals = list(goals_of(self.scenario, cells, self.request.place))
        named = {(goal.cell, goal.figure) for goal in self.goals}
        held = [g for c in cells for g in held_near(c, _AIM) if (g.cell, g.figure) not in named]
        aims = [
            Goal(
                g.cell, g.figure, g.low + (room := (1 - _AIM) * (g.high - g.low) / 2), g.high - room
            )
            if g.low > 0 or not cells[g.cell].kinds[g.figure].is_share
            else Goal(g.cell, g.figure, -g.high, _AIM * g.high)
            for g in self.goals
        ]
        families = [self._family(peers, lead, cells[0]) for peers, lead in leads.items()]
        return DeckModel(self.tunables, families, aims, held, self.scenario.max_edits or math.inf)

    def _search(self, driver: Driver, leads: dict[Peers, str], deals: int) -> Array:
        """Each round plays the deck in hand and some around it, and moves to the likely best."""
        chance, shares = np.random.default_rng(self.scenario.seed), sum(s for s, *_ in _ROUNDS)
        deck, still = self.start, 0
        today = np.array([tunable.today for tunable in self.tunables])
        for number, (share, reach, reluctance) in enumerate(_ROUNDS):
            size = deals * share // shares
            decks = [
                deck if number else today,
                *self._probes(deck, chance, 0.5 if number else 0.75),
            ]
            if self.model and number <= _BOLD_ROUNDS:
                decks[-1] = self.model.boldest_deck(deck, _ROUNDS[0][1])
            sizes = [size // 3, *[2 * size // 3 // (len(decks) - 1)] * (len(decks) - 1)]
            trials = [
                self._trial(leads, edits_of(self.tunables, each), count)
                for each, count in zip(decks, sizes, strict=True)
            ]
            title = f"Round {number + 1} of {len(_ROUNDS)}"
            results = self.trials.play(driver, trials, title, self._keep_if_first)
            self.model = self.model or self._model(leads, results[0])
            self.model.decks += decks
            self.model.results += results
            before, deck = deck, self.model.best_deck(deck, reach, reluctance)
            self._best = deck
            still = (still + 1) * np.array_equal(before, deck)
            if still == len(_ROUNDS) - 2:
                break
        return deck

    def _keep_if_first(self, store: MemoryStore) -> None:
        self._first_round = self._first_round or store

    def _second_player(self) -> str:
        """Another strong strategy, if there is one."""
        known = {each.name for each in self.request.resolver.catalogue.files}
        playing = {each.spec.partition(":")[0] for each in self.base.manifest.cells[0].lineup}
        return next((name for name in (LEARNED, "expert") if name in known - playing), "")

    def _final_plan(self, leads: dict[Peers, str], edits: dict[str, int], deals: int) -> Plan:
        decks = {BEFORE: {}, AFTER: edits} if edits else {BEFORE: edits}
        players: list[tuple[dict[str, str], int]] = [({}, deals)]
        if second := edits and self._second_player():
            players.append(({"strategy": second}, int(deals * _SECOND_PLAYER_SHARE)))
        plan = self.trials.plan(
            [
                replace(self._trial(leads, deck, max(size, 1)), name=name, varied=varied)
                for varied, size in players
                for name, deck in decks.items()
            ]
        )
        for cell in plan.manifest.cells:
            cell.reference_cell = cell.reference_cell if cell.variant == AFTER else None
        return plan

    def __call__(self, driver: Driver, out: Path) -> Results:
        if self.folder.resolve() in (out.resolve(), *out.resolve().parents):
            raise BadInput(f"--write: {self.folder} would hold the run too. Name another folder.")
        with locked(self.folder, "--write"):
            check_folder(self.folder, self.sources)
            return self._run(driver, out)

    def _run(self, driver: Driver, out: Path) -> Results:
        cards = counted(len({card.number for d in self.tunables for card in d.cards}), "card")
        driver.progress.note(
            f"Playing up to {counted(self.budget, 'game')} of {self.base.game.title} to rebalance "
            f"{cards}."
        )
        leads = self._pilot(driver)
        a_deal = self._require_budget(leads)
        deals, copies = (self.budget - driver.games_spent) // a_deal, 2 + 2 * _SECOND_PLAYER_SHARE
        rotations = self.base.manifest.cells[0].rotations
        asked = -(-(self.scenario.n or 0) // rotations)
        final = min(int(deals * _FINAL_SHARE / 2), _MOST_FINAL_DEALS)
        if asked and (final := min(asked, int(deals / 2 / copies))) < asked:
            driver.warn(cut_short("--n", self.budget, final * rotations))
        with on_stop(lambda: self._keep(leads, out)):
            deck = self._search(driver, leads, deals - math.ceil(copies * final) - 2)
            edits = edits_of(self.tunables, deck)
            plan = self._final_plan(leads, edits, final)
            found, plan.manifest.is_partial = self._result(leads), True
            results = confirm(driver, plan, found, out)
        is_forced = bool(edits_of(self.tunables, self.start))
        found.kept = bool(edits) and (is_forced or is_better(Studied(results, Rebalanced)))
        try:
            self._write(self.folder, deck if found.kept else None)
        except BalanceError as failure:
            self._write(spare := out / "sheets", deck if found.kept else None)
            driver.warn(f"{failure} The sheets are in {spare} instead.")
            found.folder = str(spare)
        found.store_in(plan.manifest)
        plan.manifest.is_partial = False
        results.store.save_manifest()
        return results

    def _result(self, leads: dict[Peers, str]) -> Rebalanced:
        figures = {peers.title: [lead] for peers, lead in leads.items()}
        if self.model:
            families = zip(leads, self.model.families, strict=True)
            figures = {peers.title: [*family.figures] for peers, family in families}
        edits, folder = self._listed(self._best), str(self.folder)
        return Rebalanced(
            edits=edits, figures=figures, goals=[*self.goals], folder=folder, kept=False
        )

    def _keep(self, leads: dict[Peers, str], out: Path) -> str:
        """The best edits so far; and the first round's games of today's deck, for want of fresh."""
        if not run_in(out):
            store = self._first_round
            if not store or not store.furthest_deal:
                return ""
            del store.manifest.cells[len(self.trials.setups) :]
            self._result(leads).store_in(store.manifest)
            store.manifest.is_partial = True
            store.save(out)
        if not edits_of(self.tunables, self._best):
            return ""
        self._write(out / UNCONFIRMED, self._best)
        return f"Its best edits so far are in {out / UNCONFIRMED}, and are not confirmed."

    def _listed(self, deck: Array) -> list[CardEdit]:
        title = self.base.setups[0].cards.title
        return [
            CardEdit(card=title(card), column=tunable.column, before=tunable.today, after=value)
            for tunable, value in zip(self.tunables, deck.tolist(), strict=True)
            for card in tunable.cards
            if value != tunable.today
        ]

    def _sheets_with(self, edits: dict[str, int]) -> dict[str, bytes]:
        cards = self.base.setups[0].cards.edited(edits)
        return {f"{each.sheet}.csv": self.originals.rewritten(each, cards) for each in cards.sheets}

    def _write(self, folder: Path, deck: Array | None) -> None:
        check_folder(folder, self.sources)
        edits, listed = (
            ({}, []) if deck is None else (edits_of(self.tunables, deck), self._listed(deck))
        )
        lines = [f"- {as_markdown(each)}" for each in edit_sentences(listed)]
        heading = f"# {as_markdown(self.base.game.title)}, rebalanced"
        words = "\n".join([heading, "", *(lines or ["No card was changed."])])
        write_folder(folder, self._sheets_with(edits), words)


STUDY = Study(Rebalanced, Rebalancer, rebalance_document, rebalance_json, proposals)
