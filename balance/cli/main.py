"""The `balance` command: its subcommands, and how it ends."""

import gc
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from balance.cli import check, describe, init, play, replay, stored, studies, studio, verify
from balance.cli.output import Stopped, fail, tell
from balance.cli.process import guard_streams, stop_like_ctrl_c
from balance.errors import BalanceError, arose_in_a_designers_file, as_sentence, with_place
from balance.runs.commands import Purpose, all_commands, does_not_apply
from balance.version import __version__

COMMANDS: list[tuple[Purpose, Callable[..., None]]] = [
    *((each.purpose, studies.as_function(each)) for each in all_commands()),
    (Purpose.CHANGE, studio.studio),
    (Purpose.GUARD, check.check),
    (Purpose.READ, stored.report),
    (Purpose.READ, stored.compare),
    (Purpose.READ, stored.export),
    (Purpose.READ, replay.replay),
    (Purpose.GAME, init.init),
    (Purpose.GAME, verify.verify),
    (Purpose.GAME, play.play),
    (Purpose.GAME, describe.games),
    (Purpose.GAME, describe.describe),
]


class _ByPurpose(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for purpose in Purpose:
            own = (function for each, function in COMMANDS if each is purpose)
            rows = [(f"{f.__name__:10}", (f.__doc__ or "").partition("\n")[0]) for f in own]
            with formatter.section(purpose):
                formatter.write_dl(rows)


app = typer.Typer(
    name="balance",
    cls=_ByPurpose,
    help="Is your tabletop game fair, and what should change if it is not?",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _, function in COMMANDS:
    app.command()(function)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"balance {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    # Each process is one of --jobs; thread pools inside it would only fight the others.
    for pool in ("OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ.setdefault(pool, "1")


def _misuse(error: Any, command: str) -> str:
    names = {name for each in all_commands() for flag in each.flags for name in flag.names}
    is_unknown = hasattr(error, "possibilities") and not command.startswith("-")
    if is_unknown and (name := getattr(error, "option_name", "")) in names:
        return f"{does_not_apply(name, command)} See `balance {command} --help`."
    return f"{error.format_message()} See `balance --help`."


@cache
def command_line() -> Any:
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """The exit code. Whatever goes wrong is told in plain words, and as JSON if that was asked."""
    # Windows' shells leave this to the program.
    arguments = [os.path.expanduser(w) if re.match(r"~([/\\]|$)", w) else w for w in arguments]  # noqa: PTH111
    try:
        code = command_line().main(arguments, "balance", standalone_mode=False)
    except BalanceError as error:
        return fail(arguments, str(error), error.exit_code)
    except (KeyboardInterrupt, typer.Abort):
        code = Stopped.exit_code
    except OSError as error:
        from balance.files import cause_of

        message = f"{error.filename or 'A file'} cannot be used: {cause_of(error)}"
        return fail(arguments, message, BalanceError.exit_code)
    except Exception as error:
        # Typer keeps its usage errors private; they are known by what they can do.
        if not hasattr(error, "format_message"):
            raise
        if not arguments:
            print(error.format_message())
            return 0
        return fail(arguments, _misuse(error, arguments[0]), 2)
    if code == Stopped.exit_code:
        return fail(arguments, "Interrupted.", Stopped.exit_code)
    return code or 0


def main() -> NoReturn:
    output, arguments = guard_streams(), sys.argv[1:]
    stop_like_ctrl_c()
    try:
        code = run(arguments)
    except Exception as error:  # Python would exit 1, which says that the balance has moved.
        where = traceback.extract_tb(error.__traceback__)[-1]
        message = f"balance itself failed, at {where.filename}, line {where.lineno}: {error!r}."
        message = as_sentence(with_place(error)) if arose_in_a_designers_file(error) else message
        code = fail(arguments, message, BalanceError.exit_code)
    output.flush()
    # A reader that has gone away, such as `head`, did not want the rest.
    if output.failure and not isinstance(output.failure, BrokenPipeError):
        tell(f"Standard output cannot be written: {output.failure.strerror}.")
        code = code if code == Stopped.exit_code else BalanceError.exit_code
    if any(thread.daemon and thread.name == "play" for thread in threading.enumerate()):
        # Python would free the memory of a game that an abandoned thread is still playing.
        gc.collect()  # Releases the workers' semaphores, which would be reported as leaked.
        os._exit(code)
    sys.exit(code)
