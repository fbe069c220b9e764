"""`balance init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance import shell
from balance.cli import options as flag
from balance.cli.output import print_json, say, wrapped
from balance.errors import BadInput


def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    fork: Annotated[
        str | None, Option(metavar="GAME", help="Also copy a shipped game, as your own to change.")
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="What to call the copy. Default: my-GAME."),
    ] = None,
    as_json: flag.Json = False,
) -> None:
    """Start a workspace: sheets, a scenario, strategies and CI."""
    from balance.studies.init.forking import Fork
    from balance.studies.init.installing import Installation
    from balance.studies.init.workspace import write_workspace

    if name is not None and fork is None:
        raise BadInput("--name is for the copy that --fork makes. Give --fork GAME too.")
    copy = None if fork is None else Fork.checked(fork, name)
    written, kept = write_workspace(folder, copy)
    if as_json:
        print_json(
            "init",
            {
                "written": [*map(str, written)],
                "kept": [*map(str, kept)],
                "game": copy and copy.name,
            },
        )
        return
    for path in written:
        say(f"Wrote {path}")
    for path in kept:
        say(f"Kept your {path}")
    say("", wrapped(Installation.in_folder(folder).in_words(folder, written)))
    if copy:
        say(
            "",
            wrapped(
                f"Your game is {copy.name}. Its rules are in {copy.folder}, and its cards in "
                f"{copy.folder / 'sheets'}. Those are the printed cards, so copy in any that you "
                "have edited elsewhere. Change either, and run:"
            ),
        )
    else:
        say("\nNext, edit a sheet under cards/ and run:")
    if folder.resolve() != Path.cwd():
        say(f"  cd {shell.join([str(folder)])}")
    if copy:
        say(*(f"  balance {command} --game {copy.name}" for command in ("verify", "sweep")))
        return
    for scenario in sorted((folder / "scenarios").glob("*.toml"))[:1]:
        say("  " + shell.join(["balance", "sweep", scenario.relative_to(folder).as_posix()]))
