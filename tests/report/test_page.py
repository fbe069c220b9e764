"""Reports as a browser shows them."""

import html
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import TESTS

import balance
from balance.report.document import Document, Finding, Intervals, Section
from balance.report.page import render_index, render_page
from balance.resources import shipped_folder
from balance.stats.estimators.intervals import Estimate

ODD_NAMES = {
    "Milk": "<script>alert(1)</script>",
    "Wool": "$x^2$",
    "Bacon": "[bold]Bacon",
    "Jelly": "B\u0153uf \u725b",
}
QUICK = {"jobs": 1, "report": True}
PROSE = "main p, main dd, .warnings li"
OPEN_ALL = "() => document.querySelectorAll('details').forEach((each) => { each.open = true; })"
# Text boxes include line spacing, so a sliver of overlap is not a collision.
CHART_FAULTS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .map((t) => [t.textContent, t.getBoundingClientRect()]);
  const cut = boxes.filter(([, b]) => b.left < frame.left - 1 || b.right > frame.right + 1
    || b.top < frame.top - 1 || b.bottom > frame.bottom + 1).map(([text]) => `cut off: ${text}`);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  return cut.concat(boxes.flatMap(([text, a], i) => boxes.slice(0, i)
    .filter(([, b]) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 1)
    .map(([other]) => `overlap: ${text} / ${other}`)));
})"""
pytestmark = pytest.mark.draws


@pytest.fixture
def opened(browser, home):
    """Opens a report at a phone's width, and checks what every page must satisfy."""

    def open_report(path):
        page, troubles, address = (
            browser.new_page(viewport={"width": 375, "height": 800}),
            [],
            Path(path).resolve().as_uri(),
        )
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: troubles.append(dialog.dismiss() or "a script ran"))
        page.on("request", lambda request: request.url == address or troubles.append(request.url))
        page.goto(address)
        page.evaluate(OPEN_ALL)
        assert troubles == []
        sentences = re.split(r"(?<=\.) |\n", "\n".join(page.locator(PROSE).all_inner_texts()))
        assert [text for text, n in Counter(sentences).items() if n > 1 and text[-1:] == "."] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate(CHART_FAULTS) == []
        assert not re.search(r"\b(nan|inf|None\b(?! of))\b", page.text_content("main"))
        assert 1 <= page.locator(".findings li").count() <= 8
        assert page.locator("[role=img][aria-label]").count() == page.locator("svg").count()
        return page

    return open_report


@pytest.mark.slow
def test_the_default_farmers_report(opened):
    path = balance.sweep(game="farmers", n=3000, **QUICK).report_path
    page = opened(path)
    assert page.locator("svg").count() >= 5
    assert path.stat().st_size < 3_000_000
    assert "balance cards --game farmers" in page.text_content("main")
    table = page.get_by_role("region", name="Markets, best first")

    def lifts():
        return [
            float(cell.get_attribute("data-value"))
            for cell in table.locator("td:nth-child(2)").all()
        ]

    ranked = lifts()
    assert len(ranked) == 33
    table.get_by_role("button", name="When drawn").click()
    assert lifts() == sorted(ranked) != ranked
    table.get_by_role("button", name="When drawn").click()
    assert lifts() == ranked


@pytest.mark.slow
@pytest.mark.parametrize(
    "study",
    [
        lambda: balance.sweep("growing-season/mine-decks", n=1000, **QUICK),
        lambda: balance.sweep(
            game="growing-season", players=1, n=200, vary={"natsume_every": [2, 3, 4]}, **QUICK
        ),
        lambda: balance.sweep(game="three-seeds", players=[2, 3, 4], n=200, price=True, **QUICK),
        lambda: balance.cards(game="farmers", strategies="greedy", players=8, n=16, **QUICK),
        lambda: balance.sweep(
            game="pig",
            n=200,
            vary={"target_points": [50, 100], "start_points": [0, 5, [0, 9]]},
            **QUICK,
        ),
        lambda: balance.tournament(game="pig", n=200, search_budgets=[4], **QUICK),
        lambda: balance.suggest(
            game="pig", expect=[{"turns": [5, 10]}], search={"target_points": [40, 60]}, **QUICK
        ),
    ],
    ids=["mining", "solo line", "three seeds", "eight seats", "heat map", "tournament", "suggest"],
)
def test_other_reports(opened, study):
    assert opened(study().report_path).locator("svg").count() >= 1


@pytest.mark.slow
@pytest.mark.parametrize("study", [balance.sweep, balance.cards])
def test_printed_tables_fit_the_paper_and_can_be_read(opened, study):
    page = opened(study(game="farmers", strategies="greedy", n=40, **QUICK).report_path)
    page.emulate_media(media="print")
    for tables, paper_width in ((".table:not(.wide) table", 700), (".wide table", 960)):
        page.set_viewport_size({"width": paper_width, "height": 1000})
        widths = page.locator(tables).evaluate_all("all => all.map((each) => each.scrollWidth)")
        assert max(widths) <= paper_width
    sizes = page.locator("td small").evaluate_all(
        "all => all.map((each) => parseFloat(getComputedStyle(each).fontSize))"
    )
    assert min(sizes) >= 9


@pytest.mark.slow
def test_a_review_by_keyboard_and_on_paper(opened):
    run = balance.review(
        game="farmers", strategies="expert", players=[2, 6], n=1024, minutes=30, **QUICK
    )
    page = opened(run.report_path)
    assert run.report_path.stat().st_size < 3_000_000
    assert page.get_by_role("region", name="Scorecard").locator("thead th").all_inner_texts() == [
        "Players",
        "2",
        "6",
    ]
    page.reload()
    assert not page.get_by_role("region", name="Markets, best first").is_visible()
    page.locator("summary", has_text="Games to read").press("Enter")
    assert page.get_by_text("Turn 1, seat 1").first.is_visible()
    found = cards_found(page, "pork")
    assert {"Pigs", "Bacon"} <= found and "Corn" not in found
    assert page.get_by_text("Turn 1, seat 1").first.is_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.locator(".summary").bounding_box()["height"] < 960


@pytest.mark.slow
def test_printing_leaves_out_no_chart(opened, write):
    charts = [Intervals(f"Chart {n}", "Wins", [("A", Estimate(0.5, 0.4, 0.6))]) for n in range(7)]
    findings = [Finding(f"{each.title} shows it.", 1, chart=each) for each in charts[:6]]
    page = opened(
        write("a.html", render_page(Document("A", "B", [Section("C", findings, charts[6:])])))
    )
    page.reload()
    page.emulate_media(media="print")
    for event, among_findings in (("beforeprint", 5), ("afterprint", 6)):
        page.evaluate(f"dispatchEvent(new Event('{event}'))")
        assert page.locator("svg:visible").count() == 7
        assert page.locator(".findings svg").count() == among_findings


def cards_found(page, words):
    page.get_by_role("searchbox").fill(words)
    return {*page.locator(".of-cards tbody tr:visible td:first-child").all_inner_texts()}


@pytest.mark.slow
def test_finding_cards_copying_a_command_and_the_key(opened):
    run = balance.sweep(game="farmers", n=3000, vary={"hand_limit": [4, 5]}, **QUICK)
    page = opened(run.report_path)
    charts, notes = page.locator("svg:visible"), page.locator(".more p.quiet:visible")
    before = charts.count(), notes.count()
    assert cards_found(page, "grandma\u2019s") == {"Grandma's Pies"}
    assert cards_found(page, "Overheads") == {"Water Bill", "Veterinarian Visit", "Maintenance"}
    assert cards_found(page, "legume") == {"Beans", "Peanuts"}
    assert page.get_by_role("region", name="Cards before and after").get_by_text("Beans").count()
    assert (charts.count(), notes.count()) == before
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("Copy the command: To reproduce this report").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("balance sweep --game farmers") and copied.endswith("hand_limit=4,5")
    terms = {*page.locator("#key dt").all_inner_texts()}
    assert {"\u25b2 Watch", "\u25c6", "When drawn", "Setup", "Dead", "strong", "expert"} <= terms
    assert not terms & {"When chosen", "Tolerance", "learned"}


@pytest.mark.slow
def test_a_checks_page_leads_with_the_cards_that_moved(opened, cli):
    cli("init", ".")
    cli("check", "scenarios", "--set", "card.Hogs.cost=6", "--jobs", 1, "--report", "check.html")
    lead = opened("check.html").locator(".findings li").first
    assert re.match(
        r"Hogs has got weaker .*: from \+\d\.\d to -\d\.\d wins in 100", lead.inner_text()
    )
    assert "Hogs from" in lead.locator("[role=img]").get_attribute("aria-label")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cards-run", "tournament-run"])
def test_a_run_of_the_first_release_gets_the_same_page(opened, name):
    shutil.copytree(TESTS / "formats/samples/1" / name, name)
    page = opened(balance.load(name).write_report())
    assert page.get_by_role("region", name="Scorecard", exact=True).count() == 1


def test_odd_names_stay_text(opened, cli):
    sheet = (shipped_folder("games") / "farmers/sheets/cards.csv").read_text()
    for old, new in ODD_NAMES.items():
        sheet = sheet.replace(f"\n{old},", f"\n{new},")
    Path("cards.csv").write_text(sheet, encoding="utf-8")
    only = [word for name in ODD_NAMES.values() for word in ("--only", name)]
    outcome = cli(
        "cards",
        "--game",
        "farmers",
        "--cards",
        ".",
        *only,
        "--n",
        100,
        "--strategy",
        "[i]$a$=greedy",
        "--report",
        "r.html",
    )
    page = opened("r.html")
    for name in ODD_NAMES.values():
        assert name in outcome.out
        assert name in page.locator("svg text").all_text_contents()
        assert name in page.locator("td").all_text_contents()


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"game": "farmers", "n": 1},
        {
            "game": "pig",
            "n": 2000,
            "strategies": "hold:at=0",
            "set": {"max_turns": 10},
            "price": True,
        },
        {"game": "farmers", "n": 2000, "set": {"start_points": 0}},
    ],
    ids=["one game", "all ties", "all stalls"],
)
def test_runs_that_show_nothing_say_so(opened, options):
    run = balance.sweep(**options, **QUICK)
    page = opened(run.report_path)
    assert any("cannot show" in finding for finding in run.findings)
    assert not {"matters", "negligible", "strong", "weak", "in line"} & set(
        page.locator("td").all_text_contents()
    )


def test_the_index_quotes_each_reports_first_finding(home):
    run = balance.sweep(game="pig", n=50, jobs=1)
    page = html.unescape(render_index({"my pig.html": run}))
    assert f'<a href="my%20pig.html">{run.title}</a>' in page
    assert run.subtitle in page and run.findings[0] in page


@pytest.mark.slow
def test_a_report_is_rebuilt_the_same_and_its_commands_work(cli):
    run = balance.sweep(game="farmers", strategies="greedy", n=300, out="run", **QUICK)
    cli("report", "run", "--report", "again.html")
    page = Path("again.html").read_text()
    assert page == run.report_path.read_text()
    turns = re.search(r"The longest game with two greedy players: (\d+) turns", page)[1]
    command = re.search(r"made in the longest game:</p><pre>balance (.*?)<", page)[1]
    assert f"<b>Turn {turns}, seat" in page
    assert int(turns) == run.games().collect()["turns"].max()
    assert f"after {turns} turns" in cli(*command.split()).out
