"""Each kind of problem in a designer's words: its size, its picture and its cause."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from balance.plurals import counted
from balance.report import wording as say
from balance.report.card_words import WHO, axis_of
from balance.report.document import Chart, Histogram, Intervals
from balance.report.sections.cards import group_averages
from balance.report.sections.roles import role_chart, role_results
from balance.report.sections.seats import (
    ends_mid_round,
    is_about_turn_order,
    setting_of,
    shares,
    side_names,
)
from balance.report.sections.shape import minutes_of
from balance.report.stakes import WINS, stakes_of
from balance.runs.storage.blocks import ALTERNATIVES
from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate, quantile
from balance.stats.estimators.sizes import Verdict
from balance.stats.metrics.results import CellResult, Results, figure_of
from balance.stats.metrics.sample import Sample
from balance.stats.verdicts.choices import CHOICE, CHOSEN, OFFER, par_of
from balance.stats.verdicts.evidence import judge_in
from balance.stats.verdicts.marks import LINES, runaway_yardstick
from balance.stats.verdicts.problems import Problem, skill_share
from balance.stats.verdicts.standings import Peers, peers_of

_MOST_ROWS = 6
_PART_ROUND, _HARDLY_DIFFERS = 0.2, 0.005
_SEATS_JUDGED_A_SIDE = 8
"""No fewer than the details allow for, so that the two agree."""
pc = say.rounded_percent


class Told(NamedTuple):
    sentence: str
    chart: Chart
    cause: str = ""
    shows: Callable[[Sample], Any] | None = None
    """By deal and rotation, the games that are examples of it."""


def _worst_and_best(cell: CellResult) -> tuple[int, int]:
    by_side = shares(cell)
    worst, *_, best = sorted(range(len(by_side)), key=lambda side: by_side[side].value or 0)
    return worst, best


def _uneven(cell: CellResult) -> str:
    return f"The {'teams' if cell.info.sides.teams else 'seats'} are uneven"


def is_cut_short(results: Results, cell: CellResult) -> bool:
    """Whether the first seat's lead may come of its having more turns."""
    is_first = is_about_turn_order(results, cell) and _worst_and_best(cell)[1] == 0
    return is_first and ends_mid_round(cell) > _PART_ROUND


class Telling:
    """`tables` are the cells that its picture may compare."""

    def __init__(self, results: Results, problem: Problem, tables: list[CellResult]) -> None:
        self.results, self.problem, self.mark = results, problem, problem.worst
        self.cell, self.tables = problem.worst.cell, tables
        self.game, info = results.manifest.game, self.cell.info
        self.stakes = stakes_of(self.cell)
        self._by_count = len({each.info.players for each in tables}) == len(tables)
        self.where = f"with {say.players_in(info)}"
        self.where = self.where if self._by_count else setting_of(results, self.cell)

    def _places(self, cells: list[CellResult]) -> str:
        if self._by_count:
            return f"with {say.player_counts(cell.info.players for cell in cells)}"
        return f"in {len(cells)} of the other setups"

    def _also(self, claim: Callable[[CellResult], object] = lambda _: "") -> str:
        """Where else it shows. `claim` is what must be the same there for that to be true."""
        others = [mark.cell for mark in self.problem.marks if mark.cell is not self.cell]
        same = [cell for cell in others if claim(cell) == claim(self.cell)]
        text = f"; it also shows {self._places(same)}" if same else ""
        rest = [cell for cell in others if claim(cell) != claim(self.cell)]
        return text + (f"; {self._places(rest)} they are uneven in other ways" if rest else "")

    def _by_table(self, title: str, axis: str, name: str, scale: float = 100) -> Intervals:
        flagged = [mark.cell for mark in self.problem.marks]
        cells = (
            self.tables
            if self._by_count
            else [*flagged, *self.tables][:1]
            + [each for each in self.tables if each is not flagged[0]][:_MOST_ROWS]
        )

        def label(cell: CellResult) -> str:
            return (
                counted(cell.info.players, "player")
                if self._by_count
                else self.results.title_of(cell)
            )

        rows = [(label(cell), cell[name]) for cell in cells if cell[name].value is not None]
        line = LINES[self.mark.kind].watch if scale == 100 else None
        return Intervals(title, axis, rows, line, "watch", scale, frozenset(map(label, flagged)))

    def _seat_claim(self, cell: CellResult) -> str:
        worst, best = _worst_and_best(cell)
        if is_about_turn_order(self.results, cell) and 0 in (worst, best):
            return f"Going first is {'an advantage' if best == 0 else 'a handicap'}"
        return _uneven(cell)

    def _is_first_seat_out(self) -> bool:
        """It may lead by a hair, at a table whose flaw is another seat."""
        sides = len(self.cell.info.sides)
        judged = judge_in(self.cell, self.cell.seat_edge(0), _SEATS_JUDGED_A_SIDE * sides)
        return sides == 2 or judged.verdict is Verdict.MATTERS

    def seat(self) -> Told:
        cell, by_seat, stakes = self.cell, shares(self.cell), self.stakes
        names, sides = side_names(self.results, cell), cell.info.sides
        claim_of = self._seat_claim if self._is_first_seat_out() else _uneven
        (worst, best), claim = _worst_and_best(cell), claim_of(cell)
        most, least = (
            stakes.rounded(by_seat[s].value, self.mark.value < 0.05) for s in (best, worst)
        )
        text = (
            f"{claim}: {self.where}, {names[best]} {stakes.verb} {most}"
            f"{' of games' * (stakes is WINS)} and {names[worst]} only {least}"
            f"{self._also(claim_of)}."
        )
        title = (
            f"{say.capitalised(stakes.noun)} by {'team' if sides.teams else 'seat'}, {self.where}"
        )
        chart = Intervals(
            title, stakes.axis, [*zip(names, by_seat, strict=True)], cell.par, scale=stakes.scale
        )
        cut = pc(ends_mid_round(cell))
        cause = f"In part, that early seats get more turns: {cut} of games end in mid-round."
        is_cause, seat = is_cut_short(self.results, cell), sides.each[best][0]
        return Told(text, chart, cause * is_cause, lambda sample: sample.win[:, :, seat] == 1)

    def role(self) -> Told:
        (best, most), *_, (worst, least) = role_results(self.results, self.cell)
        stakes = self.stakes
        return Told(
            f"The roles are uneven: {self.where}, {best} {stakes.verb} "
            f"{stakes.rounded(most.value)} "
            f"and {worst} only {stakes.rounded(least.value)}"
            f"{self._also(lambda cell: role_results(self.results, cell)[0][0])}.",
            role_chart(self.results, self.cell),
            shows=lambda s: (s.arranged(s.rows["role"] == best) * s.win).any(axis=2),
        )

    def too_easy(self) -> Told:
        is_easy = self.mark.kind == "too easy"
        chart = self._by_table("How often the table wins", WINS.axis, "win")
        return Told(
            f"It is nearly always {'won' if is_easy else 'lost'}: {self.where}, "
            f"the table wins {pc(self.cell['win'].value)} of games{self._also()}.",
            replace(chart, line=None),
            shows=lambda sample: sample.win[:, :, 0] == is_easy,
        )

    too_hard = too_easy

    def _cards(self) -> tuple[Peers, list[CardInfo], list[str]]:
        """The worst card's peers, those of them that have the flaw, and any others that do."""
        by_name = {card.name: card for card in self.cell.info.cards}
        cards = [by_name[name] for name in self.mark.cards]
        peers = peers_of(self.game, cards[0])
        own = [card for card in cards if card.group in peers.groups]
        return peers, own, [card.name for card in cards if card not in own]

    def _named(self, peers: Peers, cards: list[CardInfo], claim: str) -> str:
        """Such as "2 Animals are too strong with two expert players: Hogs and Pigs"."""
        if len(cards) == 1:
            return f"{cards[0].name} is {claim} {self.where}"
        names, groups = say.listed((card.name for card in cards), 4), {c.group for c in cards}
        kind = peers.title if len(groups) > 1 else self.game.groups[cards[0].group]
        return f"{len(cards)} {kind} are {claim} {self.where}: {names}"

    def _has_card(self, card: CardInfo, played: bool) -> Callable[[Sample], Any]:
        number = self.cell.info.cards.index(card) + 1

        def shows(sample: Sample) -> Any:
            if (choices := sample.tables.get(ALTERNATIVES)) is not None:
                own = choices.filter(card=number)
                fits = own["taken"] > 0 if played else (own["chances"] > 0) & (own["taken"] == 0)
            elif (counts := sample.tables.get("counts")) is not None:
                own = counts.filter(card=number)
                fits = own["played_wins"] == 1 if played else own["played_by"] == 0
            else:
                return True  # No later game has been counted either, so any will do.
            games = own.filter(fits)["game"]
            return (
                np.isin(sample.first_game + np.arange(sample.turns.size), games) | games.is_empty()
            )

        return shows

    def _out_of_line(self, claim: str, sign: int) -> Told:
        cell, figure, (peers, cards, others) = self.cell, self.mark.figure, self._cards()
        lift, ranked = figure_of(cell, cards[0], figure), peers.measured(cell, figure)
        stakes, beyond = self.stakes, sign * self.mark.value * cell.unit
        middle = (lift.value or 0) - beyond
        who = WHO[figure].replace(" it", f" {cards[0].name}", 1) if cards[1:] else WHO[figure]
        text = (
            f"{self._named(peers, cards, claim)}. {say.capitalised(who)} "
            f"{stakes.gets(lift.value)}, which is {stakes.more(beyond)} than with a typical one of "
            "the "
            f"{peers.title}."
        )
        cause = f"{cards[0].name}: {cards[0].remark}." if cards[0].remark and sign < 0 else ""
        averages = dict(group_averages(self.results, cell)[1])
        kinds = [self.game.groups[group] for group in peers.groups]
        if len(kinds) > 1 and averages.keys() >= {*kinds}:
            sizes = (f"{stakes.number(averages[kind].value)} for {kind}" for kind in kinds)
            cause = (
                f"The groups differ. The average card adds, in {stakes.units}, {say.listed(sizes)}."
            )
        shown = ranked[::sign][:_MOST_ROWS]
        rows = [(card.name, figure_of(cell, card, figure)) for card in shown]
        title = f"The {'best' if sign > 0 else 'worst'} of the {peers.title}, {self.where}"
        chart = Intervals(
            title,
            axis_of(figure, stakes),
            rows,
            middle,
            "typical",
            stakes.scale,
            frozenset(self.mark.cards),
        )
        text += f" Also {claim}: {say.listed(others, 2)}." if others else ""
        return Told(text, chart, cause, self._has_card(cards[0], sign > 0))

    def strong(self) -> Told:
        return self._out_of_line("too strong", 1)

    def weak(self) -> Told:
        return self._out_of_line("too weak", -1)

    def _against_alternatives(self, claim: str, sign: int) -> Told:
        cell, (peers, cards, others), first = self.cell, self._cards(), self.mark.cards[0]
        subject, ranked = first if cards[1:] else "it", peers.measured(cell, CHOICE)
        lift, rate = (figure_of(cell, cards[0], each).value for each in (CHOICE, CHOSEN))
        offer, par = figure_of(cell, cards[0], OFFER).value or 0, par_of(cell, ranked)
        by_offer = sign > 0 and rate and offer - par.offer > (lift or 0) - par.lift
        figure, size = (OFFER, offer) if by_offer else (CHOICE, lift or 0)
        evidence = f"{say.capitalised(WHO[figure].replace(' it', f' {subject}', 1))} "
        evidence += self.stakes.gets(size) + " than one who may not" * bool(by_offer)
        if sign > 0 and size / cell.unit - self.mark.value > _HARDLY_DIFFERS:
            beyond = self.stakes.more(self.mark.value * cell.unit)
            evidence += f", which is {beyond} than is usual for such a card"
        evidence += f". The bots take it at {pc(rate)} of their chances."
        if not self.mark.figure:
            evidence = f"Players hardly ever have the chance to take {subject}."
        text = f"{self._named(peers, cards, claim)}. {evidence}"
        line = par.offer if figure == OFFER else par.lift
        # A fair card may lose as much as a weak one, at the chances where it is the wrong buy.
        shown = peers.measured(cell, figure) if sign > 0 else cards
        excused = {cell.info.cards[n - 1].name for n in cell.info.dearest} - {*self.mark.cards}
        chart = Intervals(
            f"The {'best' if sign > 0 else 'worst'} of the {peers.title}, {self.where}",
            axis_of(figure, self.stakes),
            [
                (card.name + " (dearest)" * (card.name in excused), figure_of(cell, card, figure))
                for card in shown[:_MOST_ROWS]
            ],
            line,
            "typical" if line else "as good as the alternative",
            self.stakes.scale,
            frozenset(self.mark.cards),
        )
        text += f" Also {claim}: {say.listed(others, 2)}." if others else ""
        cause = f"{first}: {cards[0].remark}." if cards[0].remark and sign < 0 else ""
        return Told(text, chart, cause, self._has_card(cards[0], sign > 0))

    def bargain(self) -> Told:
        return self._against_alternatives("too strong", 1)

    def overpriced(self) -> Told:
        return self._against_alternatives("too weak", -1)

    def dead(self) -> Told:
        cell, (peers, own, others) = self.cell, self._cards()
        first = own[0]
        if (rate := figure_of(cell, first, "dead_rate").value or 0) > LINES["dead"].watch:
            subject = first.name if own[1:] else "It"
            text = (
                f"{self._named(peers, own, 'dead weight')}. {subject} is of no use for {pc(rate)} "
                "of its time in hand."
            )
            rows = [(card.name, figure_of(cell, card, "dead_rate")) for card in own[:_MOST_ROWS]]
            chart = Intervals(
                f"Time spent useless in hand, {self.where}", "Share of turns (%)", rows, None
            )
        else:
            text = (
                f"{self._named(peers, own, 'dead weight')}. The bots hardly ever use "
                f"{first.name if own[1:] else 'it'}, and a player who has it "
                f"{self.stakes.gets(-self.mark.value * cell.unit)} than with a typical one."
            )
            plays = [
                (c.name, cell.drawn.get(f"plays.{c.name}", Estimate(0)))
                for c in cell.info.cards
                if c.group == first.group and c.copies
            ]
            rows = sorted(plays, key=lambda row: row[1].value or 0)[:_MOST_ROWS]
            chart = Intervals(
                "The cards that are used least",
                "Players who use it, a game",
                rows,
                None,
                scale=1,
                marked=frozenset(self.mark.cards),
            )
        text += f" Also dead: {say.listed(others, 2)}." if others else ""
        cause = f"{first.name}: {first.remark}." if first.remark else ""
        return Told(text, chart, cause, self._has_card(first, played=False))

    def long(self) -> Told:
        turns, minutes = self.cell["turns"].value or 0, minutes_of(self.results, self.cell)
        time = f" (roughly {minutes} minutes)" if minutes else ""
        text = (
            f"Large tables are long: {self.where} a game lasts {turns:.0f} turns{time}, against "
            f"{turns / self.mark.value:.0f} at the quickest table{self._also()}."
        )
        chart = self._by_table("How long a game lasts", "Turns", "turns", 1)
        return Told(text, chart, shows=lambda sample: sample.turns >= turns)

    def drags(self) -> Told:
        middle, long = (quantile(self.cell.lengths, share) for share in (0.5, 0.95))
        text = (
            f"Some games drag: {self.where}, one in twenty lasts {long} turns or more, where half "
            f"are over within {middle}{self._also()}."
        )
        chart = Histogram("A long tail of games", "Turns", [("", self.cell.lengths)])
        return Told(text, chart, shows=lambda sample: sample.turns >= long)

    def ties(self) -> Told:
        text = (
            f"Games are often tied: {pc(self.cell['tie'].value)} of them "
            f"{self.where}{self._also()}."
        )
        level = self.cell.margins[0] / self.cell.margins.total()
        is_cause = level <= 1.1 * (self.cell["tie"].value or 0)
        return Told(
            text,
            self._by_table("How often the win is shared", "Share of games (%)", "tie"),
            "Nothing breaks a tie on points." * is_cause,
            lambda sample: sample.sides.are_tied(sample.win),
        )

    def unfinished(self) -> Told:
        stalls = (self.cell["stalled"].value or 0) > (self.cell["capped"].value or 0)
        cause = (
            "They reach a position in which nobody can go on."
            if stalls
            else (
                "They were still going at the cap of "
                f"{self.cell.info.settings.get('max_turns', 0):,} turns, or of moves in one turn: "
                "nothing forces an end."
            )
        )
        return Told(
            f"Games can fail to end: {pc(self.mark.value)} of them {self.where}{self._also()}.",
            self._by_table("Games that never finish", "Share of games (%)", "unfinished"),
            cause,
            lambda sample: ~sample.ended("finished"),
        )

    def runaway(self) -> Told:
        won, yardstick = self.cell["halfway_leader_win"], runaway_yardstick(self.cell)
        text = (
            f"The leader runs away: {self.where}, whoever leads at halfway wins {pc(won.value)} "
            "of games. If a lead did not help to earn more, that would be "
            f"{pc(yardstick.value)}{self._also()}."
        )
        rows = [("the halfway leader", won)]
        chart = Intervals(
            "A lead feeds itself", "Share of wins (%)", rows, yardstick.value, "yardstick"
        )
        wide = quantile(self.cell.margins, 0.75)
        return Told(text, chart, shows=lambda sample: sample.margin >= wide)

    def no_choice(self) -> Told:
        return Told(
            f"Many turns offer no choice: {pc(self.mark.value)} of them "
            f"{self.where}{self._also()}.",
            self._by_table(
                "Turns with only one legal move", "Share of turns (%)", "turns_without_choice"
            ),
            shows=lambda _: True,
        )

    def left_behind(self) -> Told:
        wide = quantile(self.cell.margins, 0.75)
        return Told(
            f"Players fall out of the running early: {self.where}, they spend "
            f"{pc(self.mark.value)} of the game too far behind to hope{self._also()}.",
            self._by_table(
                "Time spent out of the running", "Share of the game (%)", "time_out_of_running"
            ),
            shows=lambda sample: sample.margin >= wide,
        )

    def no_skill(self) -> Told:
        share, label, stakes = skill_share(self.cell), self.cell.info.labels[0], self.stakes
        return Told(
            f"Skill hardly counts: {label} {stakes.verb} only {stakes.rounded(share.value)} "
            "against players "
            f"who move at random, where {stakes.rounded(self.cell.par)} is an even share.",
            Intervals(
                "Against random moves",
                stakes.axis,
                [(label, share)],
                self.cell.par,
                "even",
                stakes.scale,
            ),
            "Either luck decides the game, or this bot plays it badly.",
            lambda _: True,
        )

    def told(self) -> Told:
        told: Told = getattr(self, self.mark.kind.replace(" ", "_"))()
        return told
