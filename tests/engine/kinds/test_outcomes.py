"""Games that are won together, in teams or for a payoff, against their exact answers."""

from dataclasses import replace

import numpy as np
import pytest

import balance
from balance.errors import BadInput
from balance.games import find_game

QUIET = {"jobs": 1, "report": False}
ROOM = 64


def odds(values):
    """The distribution of a pick among these, as an array by points."""
    return np.bincount(values, minlength=ROOM) / len(values)


KEEP, SHARE, GAMBLE = odds(range(1, 7)), odds(range(2, 8)), odds([50] + [0] * 9)
RANDOM, CHARM = (KEEP + SHARE + GAMBLE) / 3, odds([0, 2])


def total(*parts):
    return np.convolve(parts[0], total(*parts[1:])) if parts[1:] else parts[0]


def mean(distribution):
    return float(distribution @ np.arange(len(distribution)))


def beats(own, other):
    """Its share of the wins, with ties split."""
    joint = np.outer(own, other)
    return float(np.tril(joint, -1).sum() + np.trace(joint) / 2)


def pair(play):
    return total(play, play, CHARM, CHARM)


def assert_near(figure, exact):
    assert abs(figure.value - exact) <= 4 * figure.error, (figure, exact)


def test_a_cooperative_game_has_its_exact_win_rate_and_no_ties():
    run = balance.sweep(game="raft", n=20_000, vary={"goal": [12, 9]}, **QUIET)
    for cell, goal in enumerate((12, 9)):
        assert_near(run.metric("win", cell), pair(RANDOM)[goal:].sum())
    with_clover = total(RANDOM, RANDOM, CHARM, odds([2]))[12:].sum()
    assert_near(run.metric("card.Clover.dealt_lift"), with_clover - pair(RANDOM)[12:].sum())
    assert run.to_dict()["cells"][0]["metrics"]["tie"]["value"] is None
    told = " ".join(repr(run).split())
    assert "the win rate goes from" in told
    assert not any(words in told for words in ("too small to matter", "tied", "Going first"))


def test_teams_have_their_exact_shares_and_partners_sit_together():
    lineups = [["sharer", "keeper"], ["keeper", "keeper", "sharer", "sharer"]]
    for lineup in lineups:
        run = balance.sweep(game="bridge", strategies=lineup, n=20_000, **QUIET)
        assert_near(run.metric("win.sharer"), beats(pair(SHARE), pair(KEEP)))
        assert run.metric("team_1_win") == run.metric("seat_3_win")
        assert_near(run.metric("first_player_advantage"), 0)
    assert_near(run.metric("tie"), pair(SHARE) @ pair(KEEP))
    ahead = balance.sweep(game="bridge", n=20_000, set={"start": [1, 0, 0, 0]}, **QUIET)
    exact = beats(total(pair(RANDOM), odds([1])), np.pad(pair(RANDOM), (0, ROOM - 1)))
    assert_near(ahead.metric("team_1_win"), exact)
    assert "The teams are uneven" in repr(ahead)


def test_a_payoff_game_is_measured_in_points():
    run = balance.sweep(game="casino", strategies=["keeper", "random"], n=40_000, **QUIET)
    assert_near(run.metric("score.random"), mean(RANDOM) + 1)
    assert_near(run.metric("payoff_edge.keeper"), (mean(KEEP) - mean(RANDOM)) / 2)
    assert_near(run.metric("card.Clover.dealt_lift"), 1)
    told = " ".join(repr(run).split())
    assert "random scores" in told
    assert "wins" not in told


def test_a_card_study_follows_the_declaration():
    payoff = balance.cards(game="casino", n=500, **QUIET)
    assert payoff.metric("card.Clover.gift_lift").value == pytest.approx(2)
    together = balance.cards(game="raft", n=5000, **QUIET)
    assert_near(together.metric("card.Clover.gift_lift"), pair(RANDOM)[7:9].sum())
    teams = balance.cards(game="bridge", n=500, **QUIET)
    assert teams.metric("card.Clover.gift_margin").value == pytest.approx(1)


SEARCH = "search:rollout=keeper,budget=400"


@pytest.mark.slow
def test_search_plays_for_the_table_the_team_and_the_payoff():
    table = balance.sweep(game="raft", strategies=SEARCH, n=1500, **QUIET).metric("win")
    assert table.low > pair(KEEP)[9:].sum()
    team = balance.sweep(game="bridge", strategies=[SEARCH, "keeper"], n=1500, **QUIET)
    assert team.metric("win.keeper").high < 0.5
    # Gambling loses nine games in ten, and pays best but for a roll of 5 or 6.
    rich = "rich=search:rollout=keeper,budget=6000"
    payoff = balance.sweep(game="casino", strategies=[rich, "sharer"], n=3000, **QUIET)
    assert payoff.metric("score.rich").low > mean(KEEP) + 1
    assert payoff.metric("win.sharer").low > 0.55


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "start"),
    [("raft", pair(KEEP)[9:].sum()), ("bridge", 0.5), ("casino", mean(KEEP) + 1)],
)
def test_learning_improves_what_is_played_for(game, start):
    run = balance.learn(game=game, strategies="keeper", budget=150_000, **QUIET).to_dict()
    assert run["improved"]
    assert run["win"]["low"] > start


@pytest.mark.usefixtures("uncompiled")
def test_a_game_that_always_ties_is_asked_what_it_meant():
    assert 'outcome="together"' in " ".join(
        balance.sweep(game="muddle", n=100, **QUIET).to_dict()["warnings"]
    )
    assert not balance.sweep(game="raft", n=100, **QUIET).to_dict()["warnings"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "edit", "figure"),
    [
        ("raft", "goal=12", "win"),
        ("bridge", "start=[2,0,0,0]", "team_1_win"),
        ("casino", "start=2", "seat_1_score"),
    ],
)
def test_check_gates_what_is_played_for(cli, home, game, edit, figure):
    (home / "s.toml").write_text(f'game = "{game}"\njobs = 1\n')
    assert cli("check", "s.toml", "--update").code == 0
    assert cli("check", "s.toml").code == 0
    failed = cli("check", "s.toml", "--set", edit)
    assert failed.code == 1
    assert figure in failed.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "change", "topic", "words"),
    [
        ("raft", {"goal": 1}, "difficulty", "nearly always won"),
        ("bridge", {"start": [9, 0, 0, 0]}, "seats", "The teams are uneven"),
        ("casino", {"start": [9, 0]}, "seats", "seat 1 scores"),
        ("fists", {"cunning": True}, "seats", "The roles are uneven"),
    ],
)
def test_review_follows_the_declaration(game, change, topic, words):
    run = balance.review(game=game, set=change, n=8192, minutes=30, jobs=1)
    problems = run.to_dict()["problems"]
    assert any(each["topic"] == topic and words in each["sentence"] for each in problems)
    assert game == "fists" or "ties" not in {each["topic"] for each in problems}
    assert balance.load(run.path).to_dict()["problems"] == problems


def test_roles_have_win_rates_and_matchups_and_endings_have_shares(cli):
    run = balance.sweep(game="fists", n=30_000, set={"cunning": True}, out="run", jobs=1)
    assert_near(run.metric("matchup.Fox.Hen"), 2 / 3)
    assert_near(run.metric("matchup.Hen.Owl"), 1 / 2)
    assert_near(run.metric("role.Hen.win"), (1 / 3 + 1 / 2 + 1 / 2) / 3)
    assert_near(run.metric("ending.draw"), 7 / 9 / 3)
    assert " as " in cli("replay", "run").out


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ({"outcome": "coop"}, "Choose from: payoff, ranked, together"),
        ({"outcome": "payoff", "teams": ((0,), (1,))}, "has no teams"),
        ({"roles": ("One",)}, "a name for each of 2 seats"),
        ({"roles": "ab"}, "a tuple of up to 32"),
        ({"endings": ("won",)}, "endings needs ending"),
    ],
)
def test_a_declaration_that_cannot_hold_is_refused(how, words):
    with pytest.raises(ValueError, match=words):
        replace(find_game("muddle").load(), **how)


@pytest.mark.parametrize("teams", [((0, 1),), ((0,), (0,)), ((1,), (2,)), lambda _: [[0], []]])
def test_teams_that_do_not_hold_each_seat_once_are_refused(teams):
    with pytest.raises(BadInput, match="each seat from 0 to 1 in just one"):
        balance.start(replace(find_game("muddle").load(), teams=teams))


def test_a_tournament_for_a_payoff_goes_by_what_each_earns():
    def gambler(view, move):
        return move.kind == 3

    run = balance.tournament(game="casino", strategies=["keeper", gambler], n=20_000, **QUIET)
    found = run.to_dict()
    assert beats(total(KEEP, CHARM), total(GAMBLE, CHARM)) > 0.8
    assert found["dominant"] == "gambler" and "gains +1." in run.findings[0]
    for name, play in (("keeper", KEEP), ("gambler", GAMBLE)):
        earned = found["ratings"][name]
        assert earned["value"] == pytest.approx(mean(play) + 1, abs=earned["high"] - earned["low"])
    assert run.charts()


SPITE = """
from balance import kit

class Table(kit.BaseTable):
    points = kit.row(int, 2)
    luck = kit.metric("The die, less its mean", fractional=True)
    income = kit.metric("The die")
    trips = kit.metric("Rolls")

def legal_moves(rules, table, moves):
    moves.add(kit.PASS)
    moves.add(1)

def apply(rules, table, move):
    me, rolled = table.seat, kit.roll(table, table.seat, 6)
    table.luck[me], table.income[me], table.trips[me] = rolled - 3.5, rolled, 1
    table.points[me] += 3 * rolled - move.kind
    table.points[1 - me] -= 4 * move.kind
    if me == 1:
        table.end = kit.End.FINISHED
    kit.end_turn(table, 1 - me)

GAME = kit.Game(
    name="spite", title="Spite", outcome="payoff", table=Table, setup=lambda rules, table: None,
    legal_moves=legal_moves, apply=apply, score=lambda rules, table, seat: table.points[seat],
    luck=(kit.Luck("die", "luck", "income", "trips"),),
)
"""


@pytest.mark.slow
def test_spite_wins_no_tournament_and_luck_is_in_the_payoff(home):
    def kind(view, move):
        return move.is_pass

    def spiteful(view, move):
        return move.kind

    (home / "spite.py").write_text(SPITE)
    found = balance.tournament(game="spite", strategies=[kind, spiteful], n=4000, **QUIET).to_dict()
    assert found["matrix"]["spiteful"]["kind"]["low"] > found["matrix"]["kind"]["spiteful"]["high"]
    assert found["dominant"] == "kind"
    run = balance.sweep(game="spite", strategies=[kind], n=500, **QUIET)
    figures = [run.metric(f"luck.die.{name}").value for name in ("slope", "share")]
    assert figures == pytest.approx([3, 1])
    assert "Each lucky point scores 3.00 more a game" in run.write_report().read_text()
