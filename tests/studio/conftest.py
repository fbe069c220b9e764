from pathlib import Path

import pytest
from studio.serving import Served
from studio.tabs import Tab

from balance.games import find_game
from balance.studies.init.workspace import write_workspace

SCENARIO = """# Keep this line.
game = "farmers"
cards = "../cards/farmers"
n = 2000

[set]
target_points = 20  # And this remark.
"""


@pytest.fixture
def sheet(home):
    """The printed cards, in a small workspace."""
    Path("scenarios").mkdir()
    Path("scenarios/farmers.toml").write_text(SCENARIO)
    (path := Path("cards/farmers/cards.csv")).parent.mkdir(parents=True)
    path.write_bytes((find_game("farmers").load().sheet_folder / "cards.csv").read_bytes())
    return path


@pytest.fixture
def serve(home):
    started = []

    def start(**options):
        started.append(Served(**options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def visit(browser):
    pages, troubles = [], []

    def open_tab(served):
        pages.append(page := browser.new_page(viewport={"width": 1280, "height": 720}))
        own = served.address.partition("?")[0]
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: troubles.append(dialog.dismiss() or "a script ran"))
        page.on("request", lambda each: own in each.url or troubles.append(each.url))
        page.goto(served.address)
        return Tab(page)

    yield open_tab
    for page in pages:
        page.close()
    assert troubles == []


@pytest.fixture
def tab(sheet, serve, visit):
    (opened := visit(serve())).wait()
    return opened


@pytest.fixture
def salt_road(home):
    """The game that a designer starts from, played by `random` so that no bot is taught."""
    write_workspace(Path(), new_game="salt-road")
    scenario = 'game = "salt-road"\nn = 2000\nstrategies = ["random"]\n'
    Path("scenarios/salt-road.toml").write_text(scenario)
    return Path("salt-road-cards/cards.csv")
