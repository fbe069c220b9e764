"""Taking a seat, in Chromium."""

import html
import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio.serving import change

import balance
from balance.games import find_game
from balance.importers.playlogs.reading import read_log

pytestmark = pytest.mark.slow
SHORT = {
    "farmers": "[set]\nmax_turns = 8",
    "growing-season": 'players = 1\n[set]\nside_deck = "fishing"\nmax_turns = 3',
    "three-seeds": "[set]\nmax_turns = 4",
    "pig": "[set]\ntarget_points = 10",
    "salt-road": 'strategies = ["random"]',
}


def seated(game, settings, serve, visit):
    Path("scenarios").mkdir(exist_ok=True)
    Path(f"scenarios/{game}.toml").write_text(f'game = "{game}"\nn = 200\n{settings}\n')
    tab = visit(serve())
    tab.go("Play")
    return tab


@pytest.mark.parametrize("game", SHORT)
def test_a_game_is_played_to_its_end_and_logged(request, home, serve, visit, game):
    if game == "salt-road":
        request.getfixturevalue("salt_road")
    tab, chance = seated(game, SHORT[game], serve, visit), random.Random(0)
    tab.press("Deal a new game")
    expect(tab("#goal")).to_contain_text(re.compile(r"most points|Fill the 10|first to bank 10"))
    moves = tab(".moves button")
    while moves.count():
        assert tab("#question").inner_text() and "[" not in tab(".areas").inner_text()
        assert game == "salt-road" or tab(".moves small").count() == moves.count()
        tab.make(moves.nth(chance.randrange(moves.count())))
    tab.page.set_viewport_size({"width": 375, "height": 700})
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
    scores = [int(n) for n in re.findall(r"scores (-?\d+)", tab(".choosing").inner_text())]
    tab.press("Add it to the playtest log")
    expect(tab("#logged")).to_be_visible()
    log = read_log(Path(f"playtests/{game}.csv"), [find_game(game).load().title])
    if "max_turns" in SHORT[game]:
        assert log.left_out == {"marked as unfinished or ignored": 1}
    else:
        assert [each.scores for each in log.plays] == [scores]


@pytest.mark.parametrize("game", ["pig", "salt-road"])
def test_a_double_click_makes_one_move_and_the_game_is_kept(salt_road, serve, visit, game):
    tab = seated(game, 'strategies = ["random"]', serve, visit)
    tab("#game").select_option(game)
    expect(tab("#game option[selected]")).to_have_text(game)
    tab("#your-seat").select_option("2")
    tab.press("Deal a new game")
    start = tab(".areas").inner_text()
    tab(".moves button").first.dblclick(delay=150)
    expect(tab("#undo")).to_be_enabled()
    after = tab(".game").inner_text()
    tab("#game").select_option("farmers")
    expect(tab(".game")).to_have_count(0)
    tab("#game").select_option(game)
    expect(tab(".game")).to_have_count(1)
    tab.page.reload()
    expect(tab("#your-seat")).to_have_value("2")
    assert tab(".game").inner_text() == after
    tab.make(tab("#undo"))
    assert tab("#undo").is_disabled() and tab(".areas").inner_text() == start


def test_a_hint_stays_on_screen_among_many_moves(home, serve, visit):
    tab = seated("three-seeds", "players = 4\n[set]\nstart_events = 3", serve, visit)
    tab.press("Deal a new game")
    while tab(".moves button").count() < 25:
        if tab("#undo").is_enabled():
            tab.make(tab("#undo"))
        tab.make(tab("#deal"))
        tab.make(tab(".moves button").first)
    for width in (1280, 375):
        tab.page.set_viewport_size({"width": width, "height": 720})
        tab.make(tab("#hint"))
        tab(".moves").evaluate("each => each.scrollTo(0, 1e5)")
        expect(tab("#advice")).to_be_in_viewport(ratio=0.95)
    chances = tab(".moves i").all_inner_texts()
    assert len(chances) >= 25 and all(re.fullmatch(r"\d{1,3}%", each) for each in chances)


def test_no_hidden_card_is_sent(sheet, serve, visit):
    change(Path("scenarios/farmers.toml"), "target_points = 20", "max_turns = 6")
    (tab := visit(serve())).wait()
    tab.page.evaluate("""() => {
      window.heard = [];
      events.addEventListener("message", ({ data }) => heard.push(data));
    }""")
    tab.go("Play")
    tab.press("Deal a new game")
    tab.press("Hint")
    expect(tab("#advice")).to_be_visible()
    while tab(".moves button").count():
        tab.make(tab(".moves button").last)
    sent = (
        str(panel) for each in tab.page.evaluate("heard") for panel in json.loads(each).values()
    )
    heard, told = html.unescape("".join(sent)), tab(".log").inner_text()
    assert "Seat 2 draws a card" in told and not re.search(r"Seat 2 (draws [A-Z]|is dealt)", heard)
    context = balance.start("farmers")._context
    for card in context.cards:  # A Market's own text names the cards that it pays.
        heard = heard.replace(context.faces[card.number].text, "")
    names = [card.name for card in context.cards]
    assert {name for name in names if name in heard} == {name for name in names if name in told}
