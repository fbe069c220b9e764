"""What a tab may ask for. Each returns sentences to show there, or HTML, or nothing."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, validate_call

from balance.api.run import Run
from balance.engine.function_pointers import silent
from balance.errors import BadInput, unknown
from balance.files import read_text
from balance.games import game_names
from balance.report.page import render_page
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.runs.storage.store import RUNS_FOLDER, Store
from balance.studies.init.forking import checked_name, module_of
from balance.studies.init.workspace import write_workspace
from balance.studies.replay.run import replay
from balance.studio import panels
from balance.studio.design import SheetCell
from balance.studio.draft import Seen
from balance.studio.memory import MOST_GAMES, Finished
from balance.studio.open_game import NOW
from balance.studio.seat import Seat
from balance.studio.studies import QUICK_MINUTES, TITLES, Order, Study
from balance.studio.studio import Studio
from balance.studio.workspace import SCRATCH, inside, likeliest_game
from balance.text import listed

F = TypeVar("F", bound=Callable[..., Any])
ACTIONS: dict[str, Callable[..., Any]] = {}
Text = Annotated[str, Field(max_length=2000)]
_MOST_MINUTES, _LARGEST_REPORT = 600, 100_000_000


def action(function: F) -> F:
    checked = validate_call(function, config=ConfigDict(arbitrary_types_allowed=True))  # type: ignore[call-overload]
    ACTIONS[function.__name__] = checked
    return function


@action
def open_game(studio: Studio, game: Text) -> None:
    """In a folder that has nothing yet, this starts a workspace."""
    if game not in game_names():
        raise unknown("game", game, game_names())
    with studio.lock:
        if not likeliest_game():
            write_workspace(Path())
        studio.open(game)


@action
def new_game(studio: Studio, name: Text) -> list[str]:
    game = checked_name("-".join(name.lower().replace("_", " ").split()), "The name")
    if game in game_names():
        raise BadInput(f"There is already a game called {game}.")
    with studio.lock:
        write_workspace(Path(), new_game=game)
        studio.open(game)
    return [
        f"Your rules are in {module_of(game)}.py. Save that in any editor, and this page follows."
    ]


@action
def choose(
    studio: Studio,
    players: int | None = None,
    strategy: Text | None = None,
    n: Annotated[int, Field(ge=1, le=MOST_GAMES)] | None = None,
    seat: Annotated[int, Field(ge=1)] | None = None,
) -> None:
    """An empty `strategy` leaves the bots to the studio."""
    with studio.changing() as opened:
        if strategy and strategy not in opened.bots:
            raise unknown("strategy", strategy, opened.bots)
        if players is not None:
            opened.game.check_players(players)
        given = {"players": players, "strategy": strategy, "n": n, "seat": seat}
        opened.remember(**{key: value for key, value in given.items() if value is not None})


@action
def play_again(studio: Studio) -> None:
    with studio.changing(again=True) as opened:
        opened.read_again()


@action
def edit(studio: Studio, cell: SheetCell, text: Text, seen: Seen | None = None) -> list[str]:
    with studio.changing() as opened:
        others = opened.edit(cell, text, seen)
    return [f"It is also renamed in {listed(others)}."] * bool(others)


@action
def add_card(studio: Studio, sheet: Text, name: Text, like: Text = "") -> None:
    with studio.changing() as opened:
        opened.add_card(sheet, name, like or None)


@action
def remove_card(studio: Studio, sheet: Text, card: Text) -> None:
    with studio.changing() as opened:
        opened.draft.remove(SheetCell(sheet, card, "name"))


@action
def revert(studio: Studio, cell: SheetCell) -> None:
    with studio.changing() as opened:
        opened.revert(cell)


@action
def move_edit(studio: Studio, sheet: Text, card: Text, column: Text, to: Text) -> None:
    with studio.changing() as opened:
        opened.draft.move(SheetCell(sheet, card, column), to)


@action
def discard(studio: Studio) -> None:
    with studio.changing() as opened:
        opened.draft.clear()


@action
def save(studio: Studio) -> list[str]:
    with studio.changing() as opened:
        return opened.save()


@action
def settle(studio: Studio, take: bool, cell: SheetCell, text: Text) -> None:
    """Take or leave one proposed edit."""
    with studio.changing() as opened:
        opened.draft.settle(take, cell, text)


@action
def take_all(studio: Studio, study: Text) -> list[str]:
    with studio.changing() as opened:
        names = opened.draft.typed.cells
        passed = opened.draft.take_all(study)
    kept = listed(str(c._replace(card=names.get(c._replace(column="name"), ""))) for c in passed)
    return [f"You have changed these since that study, so they are kept: {kept}."] * bool(passed)


@action
def leave_all(studio: Studio) -> None:
    with studio.changing() as opened:
        opened.draft.leave_all()


@action
def name_version(studio: Studio, name: Text) -> None:
    with studio.changing() as opened:
        opened.name_version(name)


@action
def compare(studio: Studio, before: Text | None = None, after: Text = NOW) -> None:
    with studio.changing() as opened:
        opened.before = opened.version(before or opened.before).key
        opened.after = NOW if after == NOW else opened.version(after).key


@action
def go_back(studio: Studio, version: Text) -> list[str]:
    with studio.changing() as opened:
        kept = opened.go_back(version)
    told = "That version is now your draft. Your files change only when you save."
    return [told, *[f'The draft that you had is kept as "{kept}".'] * bool(kept)]


@action
def begin(
    studio: Studio,
    study: Study,
    minutes: Annotated[float, Field(gt=0, le=_MOST_MINUTES)] = QUICK_MINUTES,
    only: Text = "",
    column: Text = "",
    file: Text | None = None,
    strongest: bool = False,
) -> None:
    """`file` is a search that a review has written."""
    is_search = (
        study == "suggest"
        and file
        and inside(Path(file)).resolve().parent.parent == RUNS_FOLDER.resolve()
    )
    if (file or study == "suggest") and not is_search:
        raise BadInput("A search is begun from the finding of a review.")
    with studio.changing() as opened:
        if strongest:
            opened.remember(strategy="")
        title = f"{TITLES[study]} {only}".strip()
        studio.begin(Order(study, minutes, title, only, column, file))


@action
def cancel(studio: Studio, job: int) -> None:
    for each in studio.jobs.all:
        if each.number == job:
            studio.jobs.cancel(each)


def _finished(studio: Studio, study: int) -> Finished:
    if not 0 <= study < len(known := studio.opened.memory.studies):
        raise BadInput("There is no such study.")
    return known[study]


@action
def show_study(studio: Studio, study: int) -> None:
    with studio.changing() as opened:
        _finished(studio, study)
        opened.study_shown = study


@action
def watch(studio: Studio, cell: int, game: int, revision: int = 0, study: int | None = None) -> str:
    """A game of a finished study, or else of the live figures with this revision."""
    if study is not None:
        run = inside(Path(_finished(studio, study).run))
        return panels.story(replay(run, game, cell, False, silent))
    inside(SCRATCH).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        Store(Path(folder), studio.live_results(revision).manifest).save_manifest()
        return panels.story(replay(Path(folder), game, cell, False, silent))


@action
def report(studio: Studio, revision: int = 0, study: int | None = None) -> str:
    """Of a finished study, or else of the live figures with this revision."""
    if study is not None:
        return read_text(inside(Path(_finished(studio, study).report)), _LARGEST_REPORT)
    return render_page(Run(studio.live_results(revision)).document)


@action
def deal(studio: Studio) -> None:
    with studio.lock:
        options, seat = studio.opened.as_options(), studio.opened.your_seat
        scenario = Scenario.checked(options | {"strategies": options["strategies"][:1]})
    with studio.seated() as opened:
        opened.seat = Seat(Resolver(scenario, known=studio.caught_up_bots), seat - 1)


@action
def move(studio: Studio, step: int, move: Text) -> None:
    with studio.seated(step) as opened:
        opened.seated.make(move)


@action
def undo(studio: Studio, step: int) -> None:
    with studio.seated(step) as opened:
        opened.seated.undo()


@action
def hint(studio: Studio, step: int) -> None:
    with studio.seated(step) as opened:
        opened.seated.ask_for_hint()


@action
def log_game(studio: Studio, step: int) -> None:
    with studio.seated(step) as opened:
        session = opened.seated.session
        session.log(inside(session.usual_log))
