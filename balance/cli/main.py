"""The `balance` command: its subcommands, and how it ends."""

import gc
import os
import re
import sys
import threading
import traceback
from typing import Annotated, NoReturn

import typer

from balance.cli import check, describe, init, play, replay, stored, studies, studio, verify
from balance.cli.output import Stopped, fail, tell
from balance.cli.process import guard_streams, stop_like_ctrl_c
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
    studio.studio,
    studies.review,
    studies.sweep,
    studies.cards,
    studies.rebalance,
    studies.tournament,
    studies.tune,
    studies.learn,
    studies.suggest,
    check.check,
    stored.report,
    stored.compare,
    stored.export,
    replay.replay,
    play.play,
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
    # Windows' shells leave this to the program.
    arguments = [os.path.expanduser(w) if re.match(r"~([/\\]|$)", w) else w for w in arguments]  # noqa: PTH111
    try:
        code = command.main(arguments, "balance", standalone_mode=False)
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
        return fail(arguments, f"{error.format_message()} See `balance --help`.", 2)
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
