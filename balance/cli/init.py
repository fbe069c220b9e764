"""`balance init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance import shell
from balance.cli import options as flag
from balance.cli.output import print_json, say, wrapped


def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    fork: Annotated[
        str | None, Option(metavar="GAME", help="Also copy a shipped game, as your own to change.")
    ] = None,
    name: Annotated[
        str | None,
        Option(
            "--name",
            metavar="NAME",
            help="Start a game of your own with this name, or give the name to a fork.",
        ),
    ] = None,
    as_json: flag.Json = False,
) -> None:
    """Start a workspace, or a game of your own: sheets, scenarios and CI."""
    from balance.studies.init.forking import Fork, checked_name, module_of
    from balance.studies.init.installing import Installation
    from balance.studies.init.workspace import own_games, write_workspace

    new_game = checked_name(name) if name is not None and fork is None else ""
    copy = None if fork is None else Fork.checked(fork, name)
    written, kept = write_workspace(folder, copy, new_game)
    if as_json:
        print_json(
            "init",
            {
                "written": [*map(str, written)],
                "kept": [*map(str, kept)],
                "game": copy.name if copy else new_game or None,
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
    elif folder / f"{module_of(new_game)}.py" in written:
        say(
            "",
            wrapped(
                f"Your game is {new_game}. Its rules are in {module_of(new_game)}.py, and its "
                f"cards in {new_game}-cards. Change either, and run the first three of these. The "
                "last records how the game stands, which CI needs."
            ),
        )
    elif own_games(folder):
        say("\nNext, record how your games stand, which CI needs, and commit the baselines:")
    else:
        say("\nNext, edit a sheet under cards/ and run:")
    if folder.resolve() != Path.cwd():
        say(f"  cd {shell.join([str(folder)])}")
    if copy:
        say(*(f"  balance {command} --game {copy.name}" for command in ("verify", "sweep")))
        return
    if folder / f"{module_of(new_game)}.py" in written:
        say(*(f"  balance {command} --game {new_game}" for command in ("play", "verify", "review")))
    if own_games(folder):
        say("  balance check scenarios --update")
        return
    for scenario in sorted((folder / "scenarios").glob("*.toml"))[:1]:
        say("  " + shell.join(["balance", "sweep", scenario.relative_to(folder).as_posix()]))
