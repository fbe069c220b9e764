"""What each part of the page is sent: HTML, or data for the table that is being typed in."""

import itertools
import math
from functools import lru_cache
from pathlib import Path
from typing import Any

from balance.api.run import Run
from balance.errors import BalanceError
from balance.games import game_names, shipped_games
from balance.plurals import counted
from balance.report.document import Document
from balance.report.page import context_of, templates
from balance.studies.replay.run import Replay
from balance.studio import studies
from balance.studio.advice import buttons_for, for_the_page, in_page_words
from balance.studio.excerpts import excerpt_for
from balance.studio.figures import Figures
from balance.studio.jobs import Jobs
from balance.studio.live import Reply
from balance.studio.open_game import NOW, OpenGame
from balance.studio.sheet_panel import sheets
from balance.studio.workspace import inside
from balance.text import inert

_FOLDERS = Path(__file__).with_name("templates"), Path(__file__).with_name("scripts")
_SIZES = (10_000, 100_000, 1_000_000)


def _roughly(seconds: float) -> str:
    if seconds > 90:
        return counted(round(seconds / 60), "minute")
    return "1 minute" if 55 < seconds < 65 else counted(5 * math.ceil(seconds / 5), "second")


def render(template: str, document: Document | None = None, **values: Any) -> str:
    helpers = {"excerpt_for": excerpt_for, "in_page_words": in_page_words, "roughly": _roughly}
    context = context_of(for_the_page(document or Document("", "", []))) | helpers | values
    return inert(templates(*_FOLDERS).get_template(f"{template}.html").render(context))


def welcome(trouble: str) -> str:
    games = {name: source.load() for name, source in shipped_games().items()}
    return render("welcome", games=games, trouble=trouble)


def alerts(opened: OpenGame) -> str:
    return render("alerts", opened=opened, is_locked=opened.after != NOW)


def _versions(opened: OpenGame) -> str:
    steps = itertools.pairwise([None, *opened.versions.all])
    history = [
        (version, earlier, earlier and version.design.changes_from(earlier.design))
        for earlier, version in steps
        if version
    ]
    changes = opened.design.changes_from(opened.version(opened.before).design)
    return render("versions", opened=opened, history=history[::-1], changes=changes)


def _fixes(opened: OpenGame) -> str:
    cards = opened.ranked_cards
    return render(
        "fixes",
        opened=opened,
        groups=dict.fromkeys(card.group for card in cards),
        cards=[*map(opened.cards.title, cards)],
        columns=studies.open_columns(opened),
        efforts={"Quick": studies.QUICK_MINUTES, "Thorough": studies.THOROUGH_MINUTES},
    )


@lru_cache(maxsize=4)
def _result(run: Path, study: int) -> str:
    """Its charts take seconds to draw."""
    try:
        document = Run.load(inside(run)).document
    except (BalanceError, OSError) as error:
        return render("failure", message=str(error))
    return render("result", document, study=study, buttons_for=buttons_for)


def result(opened: OpenGame) -> str:
    study = opened.study_shown
    run = "" if study is None else opened.memory.studies[study].run
    return _result(Path(run).absolute(), study) if run else ""


def of_game(opened: OpenGame) -> dict[str, Any]:
    """Those that an edit may change, by name."""
    table, fingerprint = opened.table, opened.design.fingerprint
    sizes = sorted({*_SIZES, table["n"]})
    return {
        "controls": render("controls", opened=opened, games=game_names(), table=table, sizes=sizes),
        "alerts": alerts(opened),
        "sheets": sheets(opened),
        "versions": _versions(opened),
        "fixes": _fixes(opened),
        "finished": render("finished", opened=opened, fingerprint=fingerprint),
        "dealing": render("dealing", opened=opened, table=table),
    }


def of_jobs(jobs: Jobs) -> dict[str, Any]:
    ended = {"job": 0, "words": ""}
    if last := jobs.last_ended:
        told = in_page_words(last.news.get("told", "")) or "It has finished, and is under Fixes."
        ended = {"job": last.number, "words": f"{last.title} ({last.game}): {told}"}
    return {"running": render("running", jobs=jobs.all), "ended": ended}


def status(reply: Reply) -> dict[str, Any]:
    failure = reply.failure and render("failure", message=reply.failure)
    return {"revision": reply.revision, "note": reply.note, "failure": failure}


def figures(found: Figures, reply: Reply) -> dict[str, Any]:
    html = render("figures", found.document(), figures=found, reply=reply)
    facts = {"final": found.is_final, "repeatable": not (found.has_practised or reply.is_behind)}
    return {"revision": reply.revision, "html": html} | facts | found.worth()


def seat(opened: OpenGame, step: int) -> str:
    return render("seat", seat=opened.seat, step=step)


def story(replay: Replay) -> str:
    turns: list[tuple[str, list[str]]] = [("Setting up", [])]
    for line in replay.lines:
        if line.startswith(" "):
            turns[-1][1].append(line.strip())
        else:
            turns.append((line, []))
    turns.append(("The end", [line.strip() for line in replay.ending]))
    return render("story", replay=replay, turns=turns if turns[0][1] else turns[1:])
