"""`balance init`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from balance.cli import options as flag
from balance.cli.output import print_json, say


def init(folder: Annotated[Path, Argument(metavar="DIR")], as_json: flag.Json = False) -> None:
    """Start a workspace: sheets, a scenario, strategies and CI."""
    from balance.studies.workspace import write_workspace

    written, kept = write_workspace(folder)
    if as_json:
        print_json("init", {"written": list(map(str, written)), "kept": list(map(str, kept))})
        return
    for path in written:
        say(f"Wrote {path}")
    for path in kept:
        say(f"Kept your {path}")
    say("\nNext, edit a sheet under cards/ and run:")
    if folder.resolve() != Path.cwd():
        say(f"  cd {shlex.quote(str(folder))}")
    for scenario in sorted((folder / "scenarios").glob("*.toml"))[:1]:
        say(f"  balance sweep {scenario.relative_to(folder)}")
