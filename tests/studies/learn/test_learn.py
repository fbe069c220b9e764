"""`balance learn`, on few games."""

import shlex
from pathlib import Path

import pytest

import balance
from balance.engine.simulator import Simulator
from balance.players.learned.weights import read_weights
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.studies.common.progress import Progress
from balance.training.samples import _with_blank_first_card

PIG = {"game": "pig", "strategy": "random", "jobs": 1}
HEAP = {"game": "heap", "budget": 12_000, "jobs": 1}
pytestmark = pytest.mark.usefixtures("home")


def weights_in(path="strategies/learned.npz"):
    return read_weights(Path(path).read_bytes())


@pytest.mark.slow
def test_from_nothing_it_soon_beats_random(cli):
    done = cli("learn", "--game", "pig", "--strategy", "random", "--budget", 8000, "--json")
    assert done.json["improved"] and done.json["gain"]["low"] > 0.2
    assert done.json["curve"][0]["win"]["high"] < done.json["curve"][-1]["win"]["low"]
    rolls = next(each for each in done.json["habits"] if each.get("move") == "roll")
    assert rolls["clear"] and rolls["after"]["low"] > rolls["before"]["high"]
    assert done.json["gains"][0]["low"] > 0 and done.json["ending"] != "levelled off"
    assert "It got better as it played" in Path(done.json["report"]).read_text()
    assert balance.load(done.json["run"]).findings == done.json["findings"]
    run = balance.sweep(game="pig", strategies=["learned", "random"], n=400, jobs=1)
    assert run.metric("win.learned").low > 0.8


@pytest.mark.slow
def test_a_budget_and_a_seed_give_the_same_weights_on_any_number_of_cores():
    for name, options in {"a": {}, "b": {"jobs": 3}, "c": {"seed": 1}}.items():
        balance.learn(**PIG | options, budget=1500, write=f"strategies/{name}.toml")
    first, again, other = (Path(f"strategies/{name}.npz").read_bytes() for name in "abc")
    assert first == again != other


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"budget": 300}, {"budget": 2500, "players": [2, 3], "n": 1e5}]
)
def test_a_budget_counts_every_game(monkeypatch, options):
    played, play = [], Simulator.play

    def counting(self, rules, lineup, seed, games, **more):
        played.append(len(games))
        return play(self, rules, lineup, seed, games, **more)

    monkeypatch.setattr(Simulator, "play", counting)
    run = balance.learn(**PIG, **options)
    assert 0.8 * options["budget"] < sum(played) <= run.games_spent <= options["budget"]


def test_it_stops_when_its_minutes_are_up():
    Path("pig.toml").write_text("budget = 1e9")
    assert balance.learn("pig.toml", **PIG, minutes=0.001).to_dict()["games_trained"] > 0


@pytest.mark.slow
def test_it_goes_on_from_earlier_weights_and_keeps_those(learned_pig, cli):
    earlier = learned_pig.read_bytes()
    run = balance.learn(game="pig", strategy="learned", players=3, budget=1000, jobs=1)
    header = weights_in().header
    assert header.games > read_weights(earlier).header.games and header.base == "greedy"
    assert [each.players for each in header.setups] == [2, 3]
    assert Path("strategies/earlier/1/learned.npz").read_bytes() == earlier
    (warning,) = run.warnings
    assert "strategies/earlier/1" in warning
    replayed = cli("replay", run.path, "--cell", 1, "--index", 0)
    assert replayed.code == 0 and "(start)" in replayed.out and "Edited" not in replayed.err


@pytest.mark.slow
def test_against_shows_how_far_a_strategy_can_be_exploited():
    run = balance.learn(game="pig", against="hold:at=6", budget=6000, jobs=1)
    assert any(each.startswith("hold:at=6 can be exploited by") for each in run.findings)


class StopsAfter(Progress):
    def __init__(self, rounds):
        self.left = rounds

    def revise(self, title, games):
        self.left -= 1
        if not self.left:
            raise KeyboardInterrupt


def test_ctrl_c_keeps_the_best_checkpoint():
    with pytest.raises(KeyboardInterrupt, match=r"best checkpoint.*--strategy learned"):
        balance.learn(**PIG, budget=20_000, progress=StopsAfter(50))
    run = balance.sweep(game="pig", strategies=["learned", "random"], n=400, jobs=1)
    assert run.metric("win.learned").low > 0.6


def test_ctrl_c_before_it_has_learned_replaces_nothing(learned_pig):
    before = learned_pig.read_bytes()
    with pytest.raises(KeyboardInterrupt, match="no file is written"):
        balance.learn(**PIG, budget=20_000, progress=StopsAfter(1))
    assert learned_pig.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--minutes 1 --budget 1000", "not both"),
        ("--minutes 0", "above 0"),
        ("--minutes nan", "above 0"),
        ("--budget 10", "at least 300"),
        ("--strategy expert --strategy greedy", "--against"),
        ("--strategy search", "too slow"),
        ("--strategy expert:mistakes=0.1", "would be ignored"),
        ("--against expret", "expert"),
        ("--write notes.txt", ".toml"),
        ("--write a=b.toml", "equals sign"),
        ("--write strategies/mine.toml", "would be lost"),
        ("--write strategies/expert.toml", "another file"),
        ("--vary target_points=" + ",".join(map(str, range(20, 40))), "16 cells"),
        ("--price", "does not apply"),
    ],
)
def test_bad_input_is_refused_before_play(cli, monkeypatch, arguments, cause):
    Path("strategies").mkdir()
    Path("strategies/mine.toml").write_text('base = "greedy"')
    monkeypatch.delattr(Simulator, "play")
    done = cli("learn", "--game", "pig", *arguments.split())
    assert done.code == 2 and cause in done.err


def test_describe_lists_what_it_sees(cli, own_games):
    seen = {
        row["source"]: row["features"]
        for row in cli("describe", "guilds", "--json").json["features"]
    }
    assert "owned" in seen["The view"] and "draws" in seen["Each card in cards.csv"]
    assert "unspent" in seen["Feature spare_coins"] and "view.whim" in seen["Not seen"]


@pytest.mark.slow
@pytest.mark.usefixtures("own_games")
class TestWhatItFinds:
    def test_a_game_of_pure_luck_shows_no_gain(self):
        run = balance.learn(**HEAP, set={"by_lot": True})
        assert not run.to_dict()["improved"] and "no clear gain" in run.findings[1]
        assert not run.to_dict()["holes"] and not run.warnings

    def test_a_view_that_shows_nothing(self):
        run = balance.learn(**HEAP | {"budget": 1000}, set={"blind": True})
        assert any("too little to learn from" in each for each in run.warnings)

    def test_left_to_itself_it_stops_when_it_levels_off(self, monkeypatch):
        monkeypatch.setattr("balance.training.course._FEWEST_DECISIONS", 400_000)
        run = balance.learn(game="heap", jobs=1, n=200)
        assert run.to_dict()["ending"] == "levelled off" and run.to_dict()["games_trained"] < 1e6
        assert "It has levelled off" in " ".join(run.findings) and "still" not in run.trust[0]

    def test_a_sure_win(self, cli):
        (hole,) = balance.learn(**HEAP).to_dict()["holes"]
        assert "seat 1 takes 100%" in hole["sentence"]
        assert "Seat 1 (learned) scores 1 and wins" in cli(*shlex.split(hole["replay"])[1:]).out

    def test_games_that_never_end(self, cli):
        holes = balance.learn(**HEAP, set={"may_wait": True, "max_turns": 60}).to_dict()["holes"]
        (hole,) = (each for each in holes if each["topic"] == "unfinished")
        assert "Turn 60" in cli(*shlex.split(hole["replay"])[1:]).out

    def test_a_rule_that_fails(self, cli):
        done = cli("learn", "--game", "heap", "--set", "breaks_after=3", "--budget", 12_000)
        assert done.code == 4
        assert "heap.py, line" in done.err and "the heap fell over" in done.err
        replay = cli(*shlex.split(done.err.splitlines()[-1])[1:])
        assert replay.code == 4 and "Turn 3" in replay.err and "Turn 4" not in replay.err
        assert "heap.py, line" in replay.err and "the heap fell over" in replay.err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["2 Coins", "! A surprise"])
def test_the_blank_card_of_a_probe_comes_before_any_name(own_games, name):
    (sheet := Path("guilds-cards/cards.csv")).write_text(sheet.read_text().replace("Hut", name))
    cell = LoadedCell(make_plan(Scenario.checked({"game": "guilds"})).cell_specs[0])
    shifted = _with_blank_first_card(cell).cards
    assert [card.name for card in shifted][1:] == [card.name for card in cell.cards]
