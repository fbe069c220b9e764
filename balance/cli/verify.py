"""`balance verify`."""

from typing import Annotated

from typer import Exit, Option

from balance.cli import options as flag
from balance.cli.output import print_json, tell, working


def verify(
    game: Annotated[str, Option(metavar="NAME", help="`balance games` lists them.")],
    n: Annotated[str, Option("--n", metavar="COUNT", help="Random games in each mode.")] = "3",
    sheets: flag.Sheets = None,
    as_json: flag.Json = False,
) -> None:
    """Check that a game's code follows the protocol."""
    from balance.engine.conformance import CHECKS, PLAYS
    from balance.notation import read_count
    from balance.studies.verify import verify_game

    with working():
        failures, modes = verify_game(game, read_count(n, "--n"), sheets, tell)
    if as_json:
        checks = [
            {
                "check": each,
                "verdict": "fail" if each in failures else "pass",
                "detail": failures.get(each),
            }
            for each in CHECKS
        ]
        print_json(
            "verify", {"game": game, "verdict": "fail" if failures else "pass", "checks": checks}
        )
    else:
        # Once the rules have crashed, the other checks prove nothing.
        otherwise = "?   " if PLAYS in failures else "ok  "
        for check in CHECKS:
            if check in failures:
                print(f"FAIL {check}.\n     {failures[check]}")
            else:
                print(f"{otherwise} {check}.")
        print(f"{len(failures)} of {len(CHECKS)} checks failed. Setups played: {modes}.")
    raise Exit(1 if failures else 0)
