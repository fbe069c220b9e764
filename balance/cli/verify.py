"""`balance verify`."""

from typing import Annotated

from typer import Exit, Option

from balance.cli import options as flag
from balance.cli.output import hanging, print_json, say, tell

_MARKS = {"pass": "ok   ", "fail": "FAIL ", "skipped": "skip "}


def verify(
    file: flag.ScenarioFile = None,
    game: flag.GameName = None,
    n: Annotated[str, Option("--n", metavar="COUNT", help="Random games in each mode.")] = "3",
    sheets: flag.Sheets = None,
    as_json: flag.Json = False,
) -> None:
    """Check that a game's code follows the protocol."""
    from balance.cli.progress import working
    from balance.notation import read_count
    from balance.runs.scenario import load_scenario
    from balance.studies.verify.run import CHECKS, verify_game

    with working():
        scenario = load_scenario(file, {"game": game, "cards": sheets})
        found = verify_game(scenario, read_count(n, "--n"), tell)
    verdicts = dict.fromkeys(CHECKS, "pass") | dict.fromkeys(found.skipped, "skipped")
    verdicts |= dict.fromkeys(found.failures, "fail")
    details = found.skipped | found.failures
    if as_json:
        checks = [
            {"check": check, "verdict": verdict, "detail": details.get(check)}
            for check, verdict in verdicts.items()
        ]
        overall = "fail" if found.failures else "pass"
        print_json("verify", {"game": scenario.game, "verdict": overall, "checks": checks})
    else:
        for check, verdict in verdicts.items():
            say(hanging(_MARKS[verdict], f"{check}."))
            if check in details:
                lead = "Could not be checked. " if verdict == "skipped" else ""
                say(hanging(" " * len(_MARKS[verdict]), lead + details[check]))
        unmade = f", and {len(found.skipped)} could not be made" if found.skipped else ""
        failed = f"{len(found.failures)} of {len(CHECKS) - len(found.skipped)} checks failed"
        say(f"{failed}{unmade}. Setups played: {found.setups}.")
    raise Exit(1 if found.failures else 0)
