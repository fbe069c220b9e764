"""Builds a report for each shipped study, and an index: `make reports`."""

import shutil
import sys
from pathlib import Path

import balance
from balance.cli.progress import Bar
from balance.games import game_names
from balance.report.answer import REPORTS_FOLDER
from balance.report.page import render_index

RUNS = Path("runs/studies")
CARD_GAMES = [name for name in game_names() if name != "pig"]

studies = {
    f"{Path(path).parent.name}-{Path(path).stem}": (balance.sweep, {"scenario": path})
    for path in sys.argv[1:]
}
studies |= {f"{name}-cards": (balance.cards, {"game": name}) for name in CARD_GAMES}
studies |= {
    f"{name}-tournament": (balance.tournament, {"game": name, "budget": 500_000})
    for name in CARD_GAMES
}
studies |= {
    f"fix-{path.stem}": (balance.suggest, {"scenario": path})
    for path in Path("scenarios/fixes").glob("*.toml")
}

shutil.rmtree(RUNS, ignore_errors=True)
pages = []
for name, (study, options) in sorted(studies.items()):
    run = study(**options, out=RUNS / name, report=True, progress=Bar())
    pages.append((run.report_path.name, run._document))
    print(run.report_path, flush=True)
index = REPORTS_FOLDER / "index.html"
index.write_text(render_index(pages), encoding="utf-8")
print(index)
