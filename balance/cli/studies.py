"""Makes a command of a study, from the flags that it declares."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from balance.cli import options
from balance.cli.output import show
from balance.runs.commands import Command


def as_function(command: Command) -> Callable[..., None]:
    flags = {flag.name[2:].replace("-", "_"): flag for flag in command.flags}

    def function(scenario: str | None, as_json: bool, **given: Any) -> None:
        keywords = options.keywords(*((flag, given[name]) for name, flag in flags.items()))
        from balance.api.runner import run_study
        from balance.cli.progress import Bar, working

        with working():
            keywords |= {"progress": Bar(), "report_by_default": True}
            run = run_study(command.name, scenario, keywords)
        show(command.name, run, as_json)

    typed = {name: Annotated[flag.typed, options.option(flag)] for name, flag in flags.items()}
    function.__annotations__ = {"scenario": options.ScenarioFile, **typed, "as_json": options.Json}
    off = {"as_json", *(name for name, flag in flags.items() if flag.typed is bool)}
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if name in off else None,
            annotation=kind,
        )
        for name, kind in function.__annotations__.items()
    ]
    vars(function).update(__signature__=inspect.Signature(parameters))
    function.__name__, function.__doc__ = command.name, command.help
    return function
