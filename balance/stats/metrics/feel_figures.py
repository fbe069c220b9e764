"""What a game feels like: who leads and when, who is left behind, its choices and its luck."""

import numpy as np

from balance.runs.storage.blocks import CHANCE, CHOICES
from balance.stats.estimators.moments import Array, FigureGroup, FigureKind, Formula
from balance.stats.metrics.sample import HIDDEN, FigureGroups, Sample, dense

MOST_ROUNDS = 120
SHARE = FigureKind.SHARE
_STAGES = 10
_RARE_COMEBACK = 0.95


class _Course:
    """Each side's score after each round. Arrays are by row of those, unless they say otherwise."""

    def __init__(self, sample: Sample) -> None:
        table, players = sample.tables["rounds"], sample.cell.players
        self.sample, self.by_seat = sample, table["score"].to_numpy().reshape(-1, players)
        self.scores = sample.sides.by_side(self.by_seat)
        self.games = table["game"].to_numpy()[::players] - sample.first_game
        self.rounds = table["round"].to_numpy()[::players]
        self.leader = self.scores.argmax(axis=1)
        self.behind = np.take_along_axis(self.scores, self.leader[:, None], 1) - self.scores
        self.is_led = (sum((self.behind == 0).T.astype(np.int8)) == 1) & (self.rounds > 0)
        last_rows = np.flatnonzero(np.diff(self.games, append=-1))
        self.final, self.length = self.scores[last_rows], np.maximum(self.rounds[last_rows], 1)
        self.wins = sample.sides.by_side(sample.win.reshape(-1, players))
        """These three are by game."""

    def by_game(self, rows: Array, values: Array | None = None) -> Array:
        """The sum over some rows, or their count, by deal and rotation."""
        turns = self.sample.turns
        return np.bincount(self.games[rows], values, turns.size).reshape(turns.shape)

    def average_scores(self) -> FigureGroup:
        players, early = self.by_seat.shape[1], self.rounds < MOST_ROUNDS
        deals = self.games[early, None] // self.sample.cell.rotations
        columns, width = (
            self.rounds[early, None] * players + np.arange(players),
            MOST_ROUNDS * players,
        )
        variables = self.sample.dense(deals, columns, width, self.by_seat[early].ravel(), None)
        names = [
            f"{HIDDEN}round.{r}.{seat + 1}" for r in range(MOST_ROUNDS) for seat in range(players)
        ]
        return FigureGroup(Formula.RATIO, names, variables)

    def lead_changes(self) -> Array:
        led = np.flatnonzero(self.is_led)
        return self.by_game(
            led[1:][(np.diff(self.leader[led]) != 0) & (np.diff(self.games[led]) == 0)]
        )

    def halfway(self) -> dict[str, tuple[Array, Array]]:
        """What the halfway leader wins; and would, with the second half of an unrelated game."""
        turns, players = self.sample.turns.ravel(), self.by_seat.shape[1]
        # Where a round is a turn each, an unfinished one is left out.
        whole = np.where(self.length == -(-turns // players), turns // players, self.length)
        middle = whole[self.games] // 2
        rows, is_middle = self.is_led & (self.rounds == middle), self.rounds == middle
        gains = self.final.copy()
        gains[self.games[is_middle]] -= self.scores[is_middle]
        games, leader, led = self.games[rows], self.leader[rows], self.by_game(rows)
        ends = self.scores[rows] + np.roll(gains, self.sample.cell.rotations, axis=0)[games]
        tops = ends == ends.max(axis=1, keepdims=True)
        would_win = tops[np.arange(len(games)), leader] / tops.sum(axis=1)
        return {
            "halfway_leader_win": (self.by_game(rows, self.wins[games, leader]), led),
            "halfway_leader_yardstick": (self.by_game(rows, would_win), led),
        }

    def decided(self) -> Array:
        """How far into the game its winner took the lead for good."""
        winner = np.where(self.wins.max(axis=1) == 1, self.wins.argmax(axis=1), -1)
        is_open = ~self.is_led | (self.leader != winner[self.games])
        last_open = np.zeros(len(winner))
        last_open[self.games[is_open]] = self.rounds[is_open]  # Rows are in order: the last stays.
        return np.asarray(
            np.minimum((last_open + 1) / self.length, 1).reshape(self.sample.turns.shape)
        )

    def rounds_out(self) -> Array:
        """By game and seat: rounds spent further behind than all but a few ever make up by then."""
        length, ends = self.length[self.games], self.final[self.games]
        stage = np.where(
            (self.rounds > 0) & (self.rounds < length), _STAGES * self.rounds // length, -1
        )
        made_up = self.behind - (np.take_along_axis(ends, self.leader[:, None], 1) - ends)
        sides, reach = self.behind.shape[1], np.full(_STAGES + 1, np.inf)
        stages = np.where(self.behind > 0, stage[:, None].astype(np.int8), np.int8(-1)).ravel()
        for number in range(_STAGES):
            if len(gains := made_up.compress(stages == number)):
                reach[number] = max(np.quantile(gains, _RARE_COMEBACK), 0)
        row, side = np.divmod(np.flatnonzero(self.behind.ravel() > reach.take(stages)), sides)
        out = np.bincount(self.games[row] * sides + side, minlength=self.wins.size)
        return out.reshape(self.wins.shape).astype(float)


def course(sample: Sample) -> FigureGroups:
    found = _Course(sample)
    yield "rounds", found.average_scores()
    length = found.length.reshape(sample.turns.shape)
    yield "length", dense(Formula.MEAN, {f"{HIDDEN}rounds": length})
    if not sample.sides.is_contest:
        return
    yield "lead", dense(Formula.MEAN, {"lead_changes": found.lead_changes()})
    out = found.rounds_out().reshape(*sample.turns.shape, -1)
    shares = found.halfway() | {"time_out_of_running": (out, length)}
    yield "halfway", dense(Formula.RATIO_RATE, shares, SHARE)
    yield (
        "decided",
        dense(Formula.RATE, {"decided_at": found.decided(), "out_of_running": out > 0}, SHARE),
    )
    yield "out", dense(Formula.RATIO, {"rounds_out_of_running": (out, out > 0)})


def choices(sample: Sample) -> FigureGroups:
    decisions, chose, acted = (
        sample.tables[CHOICES][column].to_numpy().reshape(sample.turns.shape)
        for column in ("decisions", "turns_with_choice", "turns_with_action")
    )
    yield "decisions", dense(Formula.MEAN, {"decisions_a_game": decisions})
    idle = {"turns_without_choice": sample.turns - chose, "turns_passed": chose - acted}
    yield "idle", dense(Formula.RATIO_RATE, {k: (v, sample.turns) for k, v in idle.items()}, SHARE)


def chance_shares(sample: Sample) -> FigureGroups:
    names = [f"chance.{name}.share" for name in sample.cell.sources]
    variables = [sample.by_subject(CHANCE, column, len(names)) for column in ("shared", "whole")]
    yield "shares", FigureGroup(Formula.RATIO, names, variables, FigureKind.PERCENTAGE)
