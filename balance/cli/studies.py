"""The commands that play a scenario. They take the flags of `sweep`, and some their own."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from balance.cli import options as flag
from balance.cli.output import show, working
from balance.errors import BadInput


def _shared(
    scenario: flag.ScenarioFile = None,
    game: flag.GameName = None,
    n: flag.Games = None,
    players: flag.Players = None,
    strategy: flag.Strategies = None,
    no_rotate: flag.NoRotate = False,
    sets: flag.Sets = None,
    varies: flag.Varies = None,
    sheets: flag.Sheets = None,
    seed: flag.Seed = None,
    jobs: flag.Jobs = None,
    out: flag.Out = None,
    report: flag.Report = None,
    no_report: flag.NoReport = False,
    price: flag.Price = False,
    precision: flag.Precision = None,
    scheduler: flag.Scheduler = None,
    seconds_per_decision: flag.Seconds = None,
) -> dict[str, Any]:
    """The flags as the keywords of the public functions."""
    if players == "":
        raise BadInput("--players needs a number, such as 2.")
    return {
        "scenario": scenario,
        "game": game,
        **flag.read_counts({"n": n}),
        "players": flag.read_numbers(players, "--players"),
        "strategies": strategy,
        "rotate": False if no_rotate else None,
        "set": flag.read_assignments(sets, "--set"),
        "vary": flag.read_assignments(varies, "--vary"),
        "cards": sheets,
        "seed": seed,
        "jobs": jobs,
        "out": out,
        "report": flag.report_choice(report, no_report),
        "price": price or None,
        "precision": precision,
        "scheduler": scheduler,
        "seconds_per_decision": seconds_per_decision,
    }


def _playing(own_flags: Callable[..., dict[str, Any]]) -> Callable[..., None]:
    """Make a command that calls the public function of the same name."""
    shared, own = (inspect.signature(each).parameters for each in (_shared, own_flags))

    @wraps(own_flags, assigned=("__name__", "__doc__"))
    def command(as_json: bool, **given: Any) -> None:
        keywords = _shared(**{key: given[key] for key in shared})
        keywords |= own_flags(**{key: given[key] for key in own})
        from balance import api
        from balance.cli.progress import Bar

        with working():
            run = getattr(api, own_flags.__name__)(
                **keywords, progress=Bar(), report_by_default=True
            )
        show(own_flags.__name__, run, as_json)

    as_json = inspect.Parameter(
        "as_json", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=flag.Json
    )
    parameters = [*shared.values(), *own.values(), as_json]
    vars(command).update(__signature__=inspect.Signature(parameters))
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


@_playing
def review(
    minutes: Annotated[
        float | None, Option(metavar="M", help="The longest that it may take. Default: 3.")
    ] = None,
) -> dict[str, Any]:
    """Find what is wrong with a game, on one page. Start here."""
    return {"minutes": minutes}


@_playing
def sweep() -> dict[str, Any]:
    """Play many games and report on their balance."""
    return {}


@_playing
def cards(
    only: flag.OnlyCards = None,
    pairs: Annotated[bool, Option("--pairs", help="Look for combos of two cards instead.")] = False,
    budget: flag.Budget = None,
) -> dict[str, Any]:
    """Find what each card is worth, and what it should cost."""
    return {"only": only, "pairs": pairs or None, **flag.read_counts({"budget": budget})}


@_playing
def rebalance(
    write: Annotated[flag.Text, Option(metavar="DIR", help="Where the new sheets go.")] = None,
    only: flag.OnlyCards = None,
    column: Annotated[
        flag.Texts, Option(metavar="NAME", help="What to change. Default: the price or payout.")
    ] = None,
    lock: Annotated[flag.Texts, Option(metavar="NAME", help="A card or group to leave.")] = None,
    bound: Annotated[
        flag.Texts, Option(metavar="COLUMN=1..5", help="Limits, also for card.NAME.COLUMN.")
    ] = None,
    max_edits: Annotated[int | None, Option(metavar="K", help="The most cells to change.")] = None,
    budget: flag.Budget = None,
) -> dict[str, Any]:
    """Even out the cards, and write new sheets."""
    return {
        "write": write,
        "only": only,
        "column": column,
        "lock": lock,
        "bound": flag.read_assignments(bound, "--bound"),
        "max_edits": max_edits,
        **flag.read_counts({"budget": budget}),
    }


@_playing
def tournament(
    ladder: Annotated[
        bool | None,
        Option(
            "--ladder/--no-ladder",
            help="Climb the skill ladder. Default: unless --strategy is given.",
        ),
    ] = None,
    search_budgets: Annotated[
        flag.Text, Option(metavar="20,80", help="The ladder's levels of search.")
    ] = None,
    search_n: Annotated[
        flag.Text, Option(metavar="COUNT", help="Games a cell where search plays.")
    ] = None,
    budget: flag.Budget = None,
) -> dict[str, Any]:
    """Play every strategy against every other."""
    budgets = flag.read_numbers(search_budgets, "--search-budgets")
    return {
        "ladder": ladder,
        "search_budgets": budgets,
        "search_n": search_n,
        **flag.read_counts({"budget": budget}),
    }


@_playing
def tune(
    only: Annotated[
        flag.Texts, Option(metavar="NAME", help="A parameter to tune. Default: all.")
    ] = None,
    write: Annotated[
        flag.Text, Option(metavar="FILE", help="Where the tuned strategy goes.")
    ] = None,
    budget: flag.Budget = None,
) -> dict[str, Any]:
    """Optimise a strategy's parameters.

    It plays against a second --strategy, or else the expert.
    """
    return {"only": only, "write": write, **flag.read_counts({"budget": budget})}


@_playing
def learn(
    against: Annotated[
        flag.Text, Option(metavar="NAME", help="A strategy to beat. Default: it plays itself.")
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="M", help="How long to train. Default: 5.")
    ] = None,
    write: Annotated[
        flag.Text, Option(metavar="FILE", help="Default: strategies/learned.toml.")
    ] = None,
    budget: flag.Budget = None,
) -> dict[str, Any]:
    """Train a strong player, with no scripting.

    It starts from --strategy, or else the expert. `--strategy random` starts from nothing.
    """
    return {
        "against": against,
        "minutes": minutes,
        "write": write,
        **flag.read_counts({"budget": budget}),
    }


@_playing
def suggest(budget: flag.Budget = None) -> dict[str, Any]:
    """Find the smallest edits that meet a scenario's goals."""
    return flag.read_counts({"budget": budget})
