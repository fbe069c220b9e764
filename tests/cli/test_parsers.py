"""Any input is accepted, or refused with a message. Never with a traceback."""

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from support import game_named

from balance import BadInput
from balance.importers.sheets.cards import Cards
from balance.notation import read_count, read_value, split_list, write_value
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy
from balance.runs.flags import SET, VARY
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario, load_scenario

FARMERS = game_named("farmers")
HEADER = "name,type,copies,cost,tags,targets,points,count,source\n"


def made_of(*pieces, most=8):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=most).map("".join)


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except BadInput as refusal:
        assert str(refusal).strip()
        return None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("parsers")
    (path / "strategies").mkdir()
    return path


CELL = made_of("1", "2,5", "=", "'", '"', "-", "@", "#", " ", "Crop", "Total", "1/2", most=3)
ROW = st.tuples(CELL, CELL, CELL).map(lambda c: f"{c[0]},Crop,1,1,{c[1]},,,,{c[2]}\n")
SHEET = st.lists(ROW | made_of(",", "\n", '"', "Corn", "Market", "1"), max_size=3).map("".join)


@settings(max_examples=300)
@given(content=SHEET.map(lambda rows: (HEADER + rows).encode()) | st.binary())
def test_a_sheet_that_is_accepted_reads_back_the_same(folder, content):
    path = folder / "cards.csv"
    path.write_bytes(content)
    if cards := attempt(Cards.read, FARMERS.sheets, [path]):
        assert Cards.from_csv(FARMERS.sheets, cards.as_csv()).as_csv() == cards.as_csv()


WORDS = st.sampled_from(
    [*Scenario.model_fields, "strategy", "no-rotate", "target_points", "card", "min", "random", ""]
)
NUMBERS = st.integers(-2, 9) | st.integers() | st.floats()
VALUES = st.recursive(
    WORDS | NUMBERS | st.booleans() | st.dates() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=250)
@given(keys=st.dictionaries(WORDS, VALUES, max_size=2))
def test_any_scenario(folder, keys):
    path = folder / "scenario.toml"
    path.write_text(tomlkit.dumps({"game": "pig"} | keys))
    plan = attempt(lambda: make_plan(load_scenario(path, {})))
    assert plan is None or plan.manifest.cells


KEYS = st.sampled_from(
    ["start_points", "ending", "debt", "strategy", "cards", "card.Milk.points", "card.Corn.name"]
) | made_of("card.", "Milk", ".", "type:", "Crop", "tags", most=4)
TEXTS = made_of("[", "]", ",", '"', "{", "=", "1", "-3", "1e99", "nan", "true", "random", most=4)


@settings(max_examples=150)
@given(flag=st.sampled_from(["set", "vary"]), key=KEYS, value=TEXTS)
def test_any_set_or_vary(flag, key, value):
    def plan():
        changes = (SET if flag == "set" else VARY).read([f"{key}={value}"])
        flags = {"game": "farmers", "strategies": ["random"], flag: changes}
        return make_plan(load_scenario(None, flags))

    made = attempt(plan)
    assert made is None or made.manifest.cells


@settings(max_examples=200)
@given(
    start=st.sampled_from(["", "hold:", "a=expert:", "search:"]),
    rest=made_of("at=", "mistakes=", "rollout=", "hold", ",", ":", "=", "0.5", "7", "inf", most=4),
)
def test_any_strategy_is_refused_or_can_be_asked_for_again(start, rest):
    catalogue = Catalogue("pig")
    if strategy := attempt(load_strategy, start + rest, catalogue):
        assert load_strategy(strategy.spec, catalogue) == strategy


CONDITIONS = made_of("turns", "is_roll", " >= ", "3", " and ", "not ", "view.", "(", most=4)
RULES = st.dictionaries(
    st.sampled_from(["prefer", "never", "when", "unless"]), st.just("pass") | CONDITIONS | VALUES
)
TOML_KEYS = st.sampled_from(["format", "game", "base", "parameters", "rule"])


@settings(max_examples=100)
@given(rules=st.lists(RULES, max_size=2), keys=st.dictionaries(TOML_KEYS, VALUES, max_size=1))
def test_any_toml_strategy(folder, rules, keys):
    (folder / "strategies/mine.toml").write_text(tomlkit.dumps({"rule": rules} | keys))
    strategy = attempt(load_strategy, "mine", Catalogue("pig", folder))
    assert strategy is None or strategy.label == "mine"


@pytest.mark.parametrize("written", ["1e6", "1_000_000", "1,000,000", "1M", "1000k", 10**6])
def test_a_count_has_many_spellings(written):
    assert read_count(written, "--n") == 10**6


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])) | st.lists(st.integers(0, 99)))
def test_a_written_value_reads_back(value):
    assert read_value(write_value(value)) == value


def test_lists_split_only_outside_brackets_and_quotes():
    assert split_list('[1,2], "a,b",Grandma\'s Pies') == ["[1,2]", '"a,b"', "Grandma's Pies"]
    lineups = VARY.read(["strategy=[hold:at=5,expert],random"])
    assert lineups == {"strategy": [["hold:at=5", "expert"], "random"]}
