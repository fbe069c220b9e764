"""`balance rebalance`: the fewest edits that mend the cards, confirmed afresh by the strongest."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from balance.errors import BadInput, BalanceError
from balance.importers.sheets.rewriting import Originals
from balance.players.finding import LEARNED
from balance.plurals import counted
from balance.runs.plan import Plan, cut_short, too_small
from balance.runs.resolving import sheet_folders
from balance.runs.storage.memory_store import MemoryStore
from balance.runs.storage.store import Store, locked, run_in
from balance.stats.metrics.results import Results
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.standings import GIFT, Peers, peers_in
from balance.studies.common.card_experiments import cards_named
from balance.studies.common.card_numbers import CardNumber, card_numbers_in, limits_in
from balance.studies.common.driver import Driver
from balance.studies.common.goals import add_studies_for
from balance.studies.common.stopping import on_stop
from balance.studies.common.strongest import by_the_strongest, slowness_of
from balance.studies.common.study import CardEdit, Request, Studied, Study
from balance.studies.common.timing import by_the_clock
from balance.studies.common.trials import Trials, confirm
from balance.studies.common.tunables import edits_of
from balance.studies.rebalance.deck_folder import check_folder, write_folder
from balance.studies.rebalance.evening import Evening, Leads, trial_of
from balance.studies.rebalance.judging import (
    AFTER,
    BEFORE,
    UNCONFIRMED,
    is_better,
)
from balance.studies.rebalance.market import Market
from balance.studies.rebalance.page import proposals, rebalance_document, rebalance_json
from balance.studies.rebalance.result import Rebalanced, edit_sentences
from balance.text import as_markdown

DEFAULT_BUDGET = 10_000_000
_FINAL_SHARE, _MOST_FINAL_DEALS, _SECOND_PLAYER_SHARE = 0.16, 1_000_000, 0.1
_PILOT_DEALS, _JUDGES_SHARE, _LEAPS_SHARE = 100, 0.025, 0.03
_SEARCHERS_SHARE = 0.9
_FEWEST_FREE_DEALS, _FEWEST_TRIED_DEALS, _MOST_FINAL_CHOICES = 10_000, 3000, 12_000
_PRACTICE_A_GAME, _LEAST_PRACTICE, _MOST_PRACTICE = 5, 500_000, 2_000_000
"""Decisions, with each deck that a learned player judges."""


class Rebalancer:
    """Making one refuses all that can be refused before a game is played."""

    seconds: float | None = None
    _market: Market | None = None
    _evening: Evening | None = None
    _first_round: MemoryStore | None = None

    def __init__(self, request: Request, write: str | None = None) -> None:
        if not write:
            raise BadInput("Name a folder for the new sheets, as in --write rebalanced.")
        self.request, self.folder = request, (folder := Path(write))
        self.scenario = scenario = request.scenario.with_changes(precision=None)
        self.plan = base = request.plan(scenario)
        self.tunables = self._tunables()
        self.forced = edits_of(self.tunables, (each.nearest(each.today) for each in self.tunables))
        if (forced := len(self.forced)) > (scenario.max_edits or forced):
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
        # A scripted bot is several times faster, so it may search where the judge will confirm.
        is_quicker = (
            request.resolver.catalogue.default not in ("random", request.judge) and request.judge
        )
        self.searcher = Trials(replace(request, judge="")) if is_quicker else self.trials
        self._slowness = slowness_of(base)
        self.budget = scenario.budget or DEFAULT_BUDGET // (1 if is_quicker else self._slowness)
        self._require_budget(
            {each: CHOICE for each in self.peers if each.got_by not in ("", "drawn")}
        )

    @property
    def mix(self) -> list[tuple[Plan, float]]:
        """A quicker bot searches among drawn cards. The judge plays all the rest."""
        drawn = sum(each.got_by == "drawn" for each in self.peers)
        share = 0 if not drawn else _SEARCHERS_SHARE / (1 if drawn == len(self.peers) else 2)
        return [(self.plan, 1 - share), (self.searcher.request.plan(self.scenario), share)]

    def _tunables(self) -> list[CardNumber]:
        base, scenario = self.plan, self.scenario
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

    def _require_budget(self, leads: Leads) -> int:
        """Returns the games that one deal of one deck takes."""
        trial = trial_of(self.plan, leads, {}, 1)
        a_deal = self.trials.plan([trial]).games_a_deal
        deals = (
            _FEWEST_TRIED_DEALS
            if trial.picked or trial.valued or trial.studied
            else _FEWEST_FREE_DEALS
        )
        if self.budget < deals * a_deal:
            raise too_small(self.budget, "tell these cards apart", deals * a_deal)
        return a_deal

    def _pilot(self, driver: Driver) -> dict[Peers, str]:
        """The figure for each set of peers, of those that this game turns out to have."""
        ((cell, *_),) = self.trials.play(
            driver, [trial_of(self.plan, {}, {}, _PILOT_DEALS)], "Looking"
        )
        if reason := why_uninformative(cell):
            raise BadInput(f"{reason}, so they cannot show what a card is worth.")
        game, leads = self.plan.game, {}
        for peers in self.peers:
            lead = peers.worth(cell, can_value=bool(game.card_moves))
            if not lead and not game.can_give:
                raise BadInput(
                    f"Nothing measures the {peers.title}: they are never dealt or drawn, and "
                    f"{game.title} declares neither card_moves nor give."
                )
            leads[peers] = lead or GIFT
        return leads

    def _among(self, leads: Leads) -> list[CardNumber]:
        groups = {group for peers in leads for group in peers.groups}
        return [each for each in self.tunables if each.cards[0].group in groups]

    @property
    def _edits(self) -> dict[str, int]:
        """Those that the search has reached."""
        if self._evening:
            return self._evening.edits_in(self._evening.deck)
        return self._market.edits if self._market else {}

    def _search(self, driver: Driver, leads: Leads, games: int) -> None:
        bought = {peers: lead for peers, lead in leads.items() if lead == CHOICE}
        evened = {p: lead for p, lead in leads.items() if lead != CHOICE or self.scenario.expect}
        edits, last = self.forced, driver.games_spent + games
        usual, cell = Trials(self.request, self.trials.setups[:1]), self.plan.manifest.cells[0]
        if bought:
            asked = {word.casefold() for word in self.scenario.only}
            named = [card.name for card in cell.cards if card.name.casefold() in asked]
            self._market = market = Market(self.plan, usual, [*bought], self._among(bought), named)
            slowness = 1 if self.searcher is self.trials or self.scenario.budget else self._slowness
            share = games // (2 if evened else 1) // slowness
            market.mend(
                driver, edits, share, self.scenario.max_edits or math.inf, self._keep_if_first
            )
            edits = market.edits
        if evened:
            self._evening = Evening(self.plan, self.searcher, evened, self._among(evened), edits)
            a_deal = self.searcher.plan([trial_of(self.plan, evened, {}, 1)]).games_a_deal
            deals = (last - driver.games_spent) // a_deal
            for_judge = int(deals * _JUDGES_SHARE) * (self.searcher is not self.trials)
            for_leaps = int(deals * _LEAPS_SHARE)
            self._evening.search(driver, deals - for_judge - for_leaps, self._keep_if_first)
            if for_judge:
                self._evening.consult(driver, self.trials, for_judge)
            self._evening.leap(driver, usual, (last - driver.games_spent) // a_deal)

    def _keep_if_first(self, store: MemoryStore) -> None:
        self._first_round = self._first_round or store

    def _players(self) -> list[tuple[dict[str, str], float]]:
        """For the last measurement: the judge, and any other strong bot, each with its share."""
        known = {each.name for each in self.request.resolver.catalogue.files}
        playing = {each.spec.partition(":")[0] for each in self.plan.manifest.cells[0].lineup}
        second = next((name for name in (LEARNED, "expert") if name in known - playing), "")
        if second == "expert" and self._slowness > 1:
            return [({}, 1), ({"strategy": second}, 1)]
        return [({}, 1), *[({"strategy": second}, _SECOND_PLAYER_SHARE)] * bool(second)]

    def _final_plan(self, leads: Leads, edits: dict[str, int], deals: int) -> Plan:
        decks = {BEFORE: {}, AFTER: edits} if edits else {BEFORE: edits}
        plan = self.trials.plan(
            [
                replace(
                    trial_of(self.plan, leads, deck, max(int(deals * share), 1)),
                    name=name,
                    varied=varied,
                )
                for varied, share in self._players()[: None if edits else 1]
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
            f"Playing up to {counted(self.budget, 'game')} of {self.plan.game.title} to rebalance "
            f"{cards}."
        )
        practice = min(max(self.budget * _PRACTICE_A_GAME, _LEAST_PRACTICE), _MOST_PRACTICE)
        driver.fresh_players.practise_for(practice)
        leads = self._pilot(driver)
        a_deal = self._require_budget(leads)
        deals = (self.budget - driver.games_spent) // a_deal
        copies = 2 * sum(share for _, share in self._players())
        rotations = self.plan.manifest.cells[0].rotations
        asked = -(-(self.scenario.n or 0) // rotations)
        most = _MOST_FINAL_CHOICES if {*leads.values()} == {CHOICE} else _MOST_FINAL_DEALS
        slowness = 1 if self.searcher is self.trials else self._slowness
        final = min(int(deals * _FINAL_SHARE / 2 / slowness), most)
        if asked and (final := min(asked, int(deals / 2 / copies))) < asked:
            driver.warn(cut_short("--n", self.budget, final * rotations))
        with on_stop(lambda: self._keep(leads, out)):
            self._search(driver, leads, (deals - math.ceil(copies * final) - 2) * a_deal)
            plan = self._final_plan(leads, edits := self._edits, final)
            found, plan.manifest.is_partial = self._result(leads), True
            results = confirm(driver, plan, found, out)
        found.kept = bool(edits) and (bool(self.forced) or is_better(Studied(results, Rebalanced)))
        try:
            self._write(self.folder, edits if found.kept else {})
        except BalanceError as failure:
            self._write(spare := out / "sheets", edits if found.kept else {})
            driver.warn(f"{failure} The sheets are in {spare} instead.")
            found.folder = str(spare)
        found.store_in(plan.manifest)
        plan.manifest.is_partial = False
        results.store.save_manifest()
        return results

    def _result(self, leads: Leads) -> Rebalanced:
        figures, evening = {peers.title: [lead] for peers, lead in leads.items()}, self._evening
        if evening and evening.model:
            families = zip(evening.leads, evening.model.families, strict=True)
            figures |= {peers.title: [*family.figures] for peers, family in families}
        edits, goals = self._listed(self._edits), [*evening.goals] if evening else []
        return Rebalanced(
            edits=edits,
            figures=figures,
            goals=goals,
            folder=str(self.folder),
            kept=False,
            has_outliers=bool(evening and evening.model and evening.model.has_outliers),
        )

    def _keep(self, leads: Leads, out: Path) -> str:
        """The best edits so far; and the first round's games of today's deck, for want of fresh."""
        if run_in(out) and not any(cell.games for cell in Results.load(out).cells):
            Store(out).discard()
        if not run_in(out):
            store = self._first_round
            if not store or not store.furthest_deal:
                return ""
            del store.manifest.cells[len(self.trials.setups) :]
            self._result(leads).store_in(store.manifest)
            store.manifest.is_partial = True
            store.save(out)
        if not self._edits:
            return ""
        self._write(out / UNCONFIRMED, self._edits)
        return f"Its best edits so far are in {out / UNCONFIRMED}, and are not confirmed."

    def _listed(self, edits: Mapping[str, int]) -> list[CardEdit]:
        title = self.plan.setups[0].cards.title
        return [
            CardEdit(
                card=title(card), column=tunable.column, before=tunable.today, after=edits[key]
            )
            for tunable in self.tunables
            for card, key in zip(tunable.cards, tunable.keys, strict=True)
            if key in edits
        ]

    def _sheets_with(self, edits: dict[str, int]) -> dict[str, bytes]:
        cards = self.plan.setups[0].cards.edited(edits)
        return {f"{each.sheet}.csv": self.originals.rewritten(each, cards) for each in cards.sheets}

    def _write(self, folder: Path, edits: dict[str, int]) -> None:
        check_folder(folder, self.sources)
        lines = [f"- {as_markdown(each)}" for each in edit_sentences(self._listed(edits))]
        heading = f"# {as_markdown(self.plan.game.title)}, rebalanced"
        words = "\n".join([heading, "", *(lines or ["No card was changed."])])
        write_folder(folder, self._sheets_with(edits), words)


STUDY = Study(
    Rebalanced,
    by_the_strongest(by_the_clock(Rebalancer)),
    rebalance_document,
    rebalance_json,
    proposals,
)
