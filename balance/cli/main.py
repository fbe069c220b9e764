"""The `balance` command: its subcommands, and how it ends."""

import gc
import io
import os
import sys
import threading
from typing import Annotated, NoReturn

import typer

from balance.cli import check, describe, init, play, replay, stored, verify
from balance.cli.output import Stopped, fail
from balance.errors import BalanceError
from balance.version import __version__

app = typer.Typer(
    name="balance",
    help="Is your tabletop game fair, and what should change if it is not?",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    play.sweep,
    play.cards,
    play.tournament,
    play.tune,
    play.suggest,
    check.check,
    stored.report,
    stored.compare,
    stored.export,
    replay.replay,
    describe.games,
    describe.describe,
    init.init,
    verify.verify,
):
    app.command()(command)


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


def run(arguments: list[str]) -> int:
    """The exit code. Whatever goes wrong is told in plain words, and as JSON if that was asked."""
    command = typer.main.get_command(app)
    try:
        code = command.main(arguments, "balance", standalone_mode=False)
    except BalanceError as error:
        return fail(arguments, str(error), error.exit_code)
    except (KeyboardInterrupt, typer.Abort):
        code = Stopped.exit_code
    except OSError as error:
        message = f"{error.filename or 'A file'} cannot be used: {error.strerror}."
        return fail(arguments, message, BalanceError.exit_code)
    except Exception as error:
        # Typer keeps its usage errors private; they are known by what they can do.
        if not hasattr(error, "format_message"):
            raise
        if not arguments:
            print(error.format_message())
            return 0
        return fail(arguments, f"{error.format_message()} See `balance --help`.", 2)
    if code == Stopped.exit_code:
        return fail(arguments, "Interrupted.", Stopped.exit_code)
    return code or 0


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    code = run(sys.argv[1:])
    if any(thread.daemon and thread.name == "play" for thread in threading.enumerate()):
        # Python would free the memory of a game that an abandoned thread is still playing.
        gc.collect()  # Releases the workers' semaphores, which would be reported as leaked.
        sys.stdout.flush()
        os._exit(code)
    sys.exit(code)
