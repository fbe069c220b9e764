"""`balance rebalance`, and what comparisons and checks say of cards."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import EXAMPLES

import balance
from balance.api.run import Run
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import Results
from balance.stats.verdicts.standings import Peers
from balance.studies.rebalance import page

STALLS = {"only": "Stalls", "budget": 200_000, "write": "fair"}
SAVED = (
    "My stalls;;;;;;\r\nPays;Name;Notes;Price;Burns;Partner;Bonus\r\n"
    '4;Ponies;"two\r\nlines";4;;;\r\n1;Hoopla;caf\xe9;3;;;\r\n\r\n4;Ferrets;=1+1;1;;;\r\n'
    "2;Darts;;2;;;\r\n2;Cakes;;2;;;\r\n"
)


def edits(run):
    return {each["card"]: each["after"] for each in run.to_dict()["edits"]}


@pytest.fixture
def mine(fete):
    """Stalls that are worth their price, but for Ferrets and Hoopla, as Excel saves them."""
    Path("mine").mkdir()
    Path("mine/stalls.csv").write_bytes(SAVED.encode("cp1252"))
    return fete | STALLS | {"cards": "mine"}


@pytest.mark.slow
def test_it_finds_the_exact_prices_and_keeps_the_designers_layout(mine):
    run = balance.rebalance(**mine)
    assert run.to_dict()["edits"] == [
        {"card": "Ferrets", "column": "price", "before": 1, "after": 4},
        {"card": "Hoopla", "column": "price", "before": 3, "after": 1},
    ]
    wanted = SAVED.replace("=1+1;1", "=1+1;4").replace("\xe9;3", "\xe9;1")
    assert Path("fair/stalls.csv").read_bytes() == wanted.encode("cp1252")
    assert Path("fair/tickets.csv").read_text() == Path("fete-cards/tickets.csv").read_text()
    assert "- Ferrets: price 4, not 1." in Path("fair/changes.md").read_text()
    assert Path("mine/stalls.csv").read_bytes() == SAVED.encode("cp1252")
    assert balance.load(run.path).findings == run.findings

    again = balance.rebalance(**mine | {"cards": "fair", "write": "fairer"})
    assert not again.to_dict()["improved"]
    assert again.findings[0].startswith("This deck could not be improved")
    assert Path("fairer/stalls.csv").read_bytes() == Path("fair/stalls.csv").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "wanted"),
    [
        ({"lock": "Hoopla", "bound": {"price": "1..4"}, "max_edits": 1}, {"Ferrets": 4}),
        ({"bound": {"card.Ferrets.price": [0, 3]}, "max_edits": 2}, {"Ferrets": 3, "Hoopla": 1}),
        ({"column": "pays", "only": ["Ferrets", "Hoopla"]}, {"Ferrets": 1, "Hoopla": 3}),
    ],
)
def test_it_keeps_to_the_designers_limits(mine, limit, wanted):
    assert edits(balance.rebalance(**mine | limit)) == wanted


@pytest.mark.slow
def test_a_goal_is_met_as_well(fete):
    goal = {"score": [2.5, 4]}
    plain = balance.sweep(**fete, n=2000).metric("score")
    run = balance.rebalance(**fete, only="Tickets", budget=100_000, write="fair", expect=[goal])
    assert plain.high < 2.5 < run.metric("score", 1).low
    assert [each["verdict"] for each in run.to_dict()["goals"]] == ["pass"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--column", "partner"], '"partner" does not hold one whole number'),
        (["--column", "prise"], 'Did you mean "price"?'),
        (["--column", "value", "--only", "Stalls"], "none of these cards has a number there"),
        (["--bound", "price=5..2"], "no value lies from 5 up to 2"),
        (["--bound", "price=30..40"], "no price that the game allows"),
        (["--bound", "price=cheap"], "give two whole numbers"),
        (["--bound", "price=9..9", "--max-edits", 2], "over --max-edits"),
        (["--lock", "Stalls", "--lock", "Tickets"], "leaves no card"),
        (["--lock", "Ferets"], 'Did you mean "Ferrets"?'),
        (["--budget", 2000], "too small to tell these cards apart"),
        (["--write", "mine"], "holds the sheets that are being rebalanced"),
        (["--write", "strategies"], "files of your own, such as fete_players.py"),
        (["--write", "fete.py"], "cannot be written"),
        (["--vary", "picky=true,false"], "--vary does not apply"),
    ],
)
def test_bad_input_is_refused_before_any_game(mine, cli, arguments, cause):
    outcome = cli("rebalance", "--game", "fete", "--cards", "mine", "--write", "fair", *arguments)
    assert outcome.code == 2
    assert cause in outcome.err
    assert not Path("fair").exists()
    assert not Path("runs").exists()


@pytest.mark.slow
def test_a_result_is_replaced_only_while_nobody_has_edited_it(fete):
    small = fete | {"only": "Tickets", "budget": 20_000, "write": "fair"}
    balance.rebalance(**small)
    balance.rebalance(**small)
    sheet = Path("fair/stalls.csv")
    sheet.write_text(edited := sheet.read_text().replace("Jam,1", "Jam,2"))
    with pytest.raises(balance.BadInput, match="of your own"):
        balance.rebalance(**small)
    assert sheet.read_text() == edited


@pytest.mark.slow
def test_it_evens_the_tutorials_game(home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    run = balance.rebalance(
        game="bazaar", strategies="trader", budget=200_000, write="fair", jobs=1
    )
    spread = run.to_dict()["spreads"][0]
    assert spread["after"]["high"] < spread["before"]["low"] / 2


@pytest.mark.slow
@pytest.mark.parametrize("value", [0, 90], ids=["outvoted by twins", "too far out for a step"])
def test_the_one_card_that_is_unlike_the_rest_is_the_one_edited(home, value):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    deck = {f"card.{name}.value": 3 for name in ("Salt", "Tea", "Silk", "Amber")}
    game = {"game": "bazaar", "strategies": "trader", "set": deck | {"card.Saffron.value": value}}
    mended = edits(balance.rebalance(**game, budget=400_000, write="fair", jobs=1))
    assert mended.keys() == {"Saffron"} and 2 <= mended["Saffron"] <= 4


@pytest.mark.slow
def test_lesser_gaps_wait_while_one_card_is_far_beyond_them(home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    values = {"Salt": 3, "Tea": 3, "Silk": 5, "Amber": 3, "Saffron": 15}
    deck = {f"card.{name}.value": value for name, value in values.items()}
    game = {"game": "bazaar", "strategies": "trader", "set": deck}
    run = balance.rebalance(**game, budget=400_000, write="fair", jobs=1)
    assert edits(run).keys() == {"Saffron"}
    assert any("Silk" in each and "Lesser gaps wait" in each for each in run.findings)


@pytest.mark.slow
def test_a_step_is_judged_by_a_player_that_has_learned_it(home):
    """Ants at 3 are the twin of Cake, but a player that is used to 4 takes them too often."""
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    deck = {"card.Cake.points": 3, "card.Ants.points": 5}
    balance.learn(game="picnic", set=deck, budget=100_000, jobs=1)
    run = balance.rebalance(game="picnic", set=deck, strategies="learned", write="fair", jobs=1)
    assert edits(run) == {"Ants": 3}


@pytest.mark.slow
def test_a_crop_that_is_far_too_good_gets_dearer(home):
    planted = {"game": "growing-season", "set": {"card.Broccoli.harvest": 13}, "only": "Crops"}
    mended = edits(balance.rebalance(**planted, budget=200_000, write="fair"))
    assert mended["Broccoli"] > 5 and len(mended) <= 6


@pytest.mark.slow
def test_it_evens_farmers_markets_and_holds_its_length(home):
    run = balance.rebalance(game="farmers", only="Markets", budget=1.2e6, write="fair")
    spread = run.to_dict()["spreads"][0]
    assert spread["after"]["value"] < 0.7 * spread["before"]["value"]
    assert run.metric("turns", 1).value == pytest.approx(run.metric("turns").value, rel=0.1)
    assert any("with learned players" in finding for finding in run.findings)


def test_comparisons_show_each_card_and_a_history(fete, cli):
    for name, value in (("a", 3), ("b", 1), ("c", -3)):
        balance.sweep(**fete, n=4000, set={"card.Purse.value": value}, out=name)
    two = cli("compare", "a", "c", "--report", "two.html")
    assert "The biggest move is for Purse: from +" in " ".join(two.out.split())
    assert all(name in Path("two.html").read_text() for name in ("Blank", "Encore", "Rain"))
    three = cli("compare", "a", "b", "c", "--json").json
    steps = [each["cells"][0]["difference"]["card.Purse.drawn_lift"] for each in three["history"]]
    whole = three["cells"][0]["difference"]["card.Purse.drawn_lift"]
    assert all(each["high"] < 0 for each in steps)
    assert whole["value"] == pytest.approx(sum(each["value"] for each in steps))
    assert "card Purse (tickets): value was 1, now -3" in three["history"][1]["changes"]


@pytest.mark.slow
def test_a_check_tells_a_broken_card_from_a_rebalance(fete, cli):
    Path("check.toml").write_text(
        'game = "fete"\nbudget = 40000\n[tolerance]\n"card.*.drawn_lift" = 0.04'
    )
    assert cli("check", "check.toml", "--update", "--jobs", 1).code == 0
    sheet = Path("fete-cards/tickets.csv")
    printed = sheet.read_text()

    def said(text):
        sheet.write_text(text)
        outcome = cli("check", "check.toml", "--jobs", 1)
        assert outcome.code == 1
        return " ".join(outcome.out.split())

    assert "The new card Jackpot is far out of line" in said(printed + "Jackpot,9,yes,no\n")
    assert "new card" not in said(printed + "Dime,1,no,no\n")
    assert "Further out of line than before: Coin" in said(printed.replace("Coin,1", "Coin,9"))
    evened = printed.replace("Purse,3", "Purse,1").replace("Debt,-2", "Debt,1")
    assert "this looks like a rebalance" in said(evened)


@pytest.mark.slow
def test_a_check_does_not_call_a_card_that_has_swung_past_its_peers_nearer(fete, cli):
    Path("check.toml").write_text('game = "fete"\n[tolerance]\n"card.type:Ticket.worth" = 0.04')
    assert cli("check", "check.toml", "--update", "--jobs", 1).code == 0
    said = cli("check", "check.toml", "--jobs", 1, "--set", "card.Purse.value=-1").out
    assert "Purse has got weaker" in said and "Now out of line the other way: Purse" in said
    assert "looks like a rebalance" not in said


def test_the_page_claims_only_what_the_new_decks_figures_show(fete):
    run = balance.rebalance(**fete, only="Tickets", budget=40_000, write="fair")
    results = Results.load(run.path)
    before, after = results.cells
    assert run.to_dict()["improved"]

    def said(seat_before, seat_after):
        after.metrics |= {name: before[name] for name in ("turns", "tie", "unfinished")}
        for cell, share in ((before, seat_before), (after, seat_after)):
            cell.metrics["seat_1_win"] = Estimate(share, share - 0.002, share + 0.002, 10**6, 0.001)
        return " ".join(Run(results).findings)

    assert "plays much as it did" in said(0.67, 0.665)
    assert "It also changes the seats: seat 1's win share goes from 67.0%" in said(0.67, 0.56)
    assert "the length stays at" in said(0.67, 0.56)
    assert "Watch the seats" in said(0.5, 0.53)


@pytest.mark.parametrize(("gain", "words"), [(1, "A larger --budget"), (-9, "less even")])
def test_more_games_are_not_advised_for_edits_that_were_clearly_worse(monkeypatch, gain, words):
    for check in ("new_traps", "far_astray"):
        monkeypatch.setattr(page, check, lambda _: [])
    monkeypatch.setattr(page, "evenness_gained", lambda _: gain)
    assert words in page._why_not_kept(SimpleNamespace(found=SimpleNamespace(edits=["Jam"])))


@pytest.mark.parametrize(
    ("was", "now", "words", "waits"),
    [
        ({"Jam": 0.4}, {"Hoopla": 0.07}, "Now out of line", False),
        ({"Jam": 0.4, "Hoopla": -0.1}, {"Hoopla": -0.1}, "Still out of line", True),
    ],
)
def test_what_is_left_is_told_as_old_or_new(monkeypatch, was, now, words, waits):
    info = SimpleNamespace(outcome="ranked")
    before, after = (SimpleNamespace(info=info, gaps=each) for each in (was, now))
    monkeypatch.setattr(page, "_leads", lambda _: {Peers("Stalls", (), ""): "choice_lift"})
    monkeypatch.setattr(page, "_out_of_line", lambda cell, *_: cell.gaps)
    found = SimpleNamespace(edits=[SimpleNamespace(card="Jam")], kept=True, has_outliers=False)
    (finding,) = page._still_out(SimpleNamespace(found=found, reference_of=lambda _: before), after)
    assert finding.text.startswith(words) and ("unpopular" in finding.text) == waits


@pytest.mark.parametrize(
    ("gains", "start"),
    [
        ([9, 9], "This holds with"),
        ([30, -3], "This does not hold with learned players, for whom the Tickets get worse"),
        ([30, 1], "With learned players, these games cannot tell for the Tickets"),
    ],
)
def test_a_gain_holds_with_other_bots_only_if_it_does_for_every_group(monkeypatch, gains, start):
    peers = {Peers(title, (title,), ""): "" for title in ("Stalls", "Tickets")}
    cards = [SimpleNamespace(name=each.title, group=each.title, copies=1) for each in peers]
    cell = SimpleNamespace(info=SimpleNamespace(cards=cards, labels=["learned"]))
    by_peers = dict(zip(peers, gains, strict=True))
    monkeypatch.setattr(page, "before_and_after", lambda *_, **__: [(cell, cell)])
    monkeypatch.setattr(page, "_leads", lambda _: peers)
    monkeypatch.setattr(page, "_how_fair", lambda *_: "")
    monkeypatch.setattr(page, "evenness_gained", lambda _, __, own: by_peers[own])
    edited = SimpleNamespace(edits=[SimpleNamespace(card=card.name) for card in cards])
    (finding,) = page._second_opinion(SimpleNamespace(found=edited))
    assert finding.text.startswith(start)
