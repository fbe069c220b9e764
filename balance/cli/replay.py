"""`balance replay`."""

from typing import Annotated

from typer import Option

from balance.cli import options as flag
from balance.cli.output import print_json, say, tell, wrapped


def replay(
    run: flag.RunFolder,
    index: Annotated[int, Option(metavar="K", help="The game, counted from 0.")] = 0,
    cell: Annotated[int, Option(metavar="C", help="The cell, counted from 0.")] = 0,
    explain: Annotated[bool, Option("--explain", help="Show every move's rating.")] = False,
    as_json: flag.Json = False,
) -> None:
    """Tell one game of a run, turn by turn."""
    from balance.cli.progress import working
    from balance.studies.replay.run import replay as play_again

    with working():
        game = play_again(run, index, cell, explain, tell)
    if as_json:
        told = {"story": game.lines, "seats": game.seats, "checked": game.checked}
        print_json("replay", told | {"warnings": game.warnings})
        return
    say(game.title, *game.lines, *game.ending)
    say("This matches the stored game." if game.checked else "The run had not stored this game.")
    for warning in game.warnings:
        say(wrapped(f"Note: {warning}"))
