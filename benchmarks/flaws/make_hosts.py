"""python -m benchmarks.flaws.make_hosts NAME...: rebalances hosts until nothing is left to edit."""

import shutil
import sys
import tempfile
from pathlib import Path

from balance.compiler.disk import cache_folder
from benchmarks.flaws.commands import Workspace
from benchmarks.flaws.hosts import HOSTS, ROOT, SHEETS, Host

_MOST_PASSES = 4


def _rebalance(host: Host, seed: int) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as name:
        host.lay_out(folder := Path(name))
        words = "rebalance", "game.toml", "--write", "fair", "--no-report", "--seed", seed
        edits: list[dict[str, object]] = Workspace(ROOT, folder, cache_folder()).run(*words)[
            "edits"
        ]
        (SHEETS / host.name).mkdir(parents=True, exist_ok=True)
        for sheet in (folder / "fair").glob("*.csv"):
            if sheet.read_bytes() != (host.printed_sheets / sheet.name).read_bytes():
                shutil.copyfile(sheet, SHEETS / host.name / sheet.name)
    return edits


if __name__ == "__main__":
    for each in sys.argv[1:]:
        for number in range(_MOST_PASSES):
            print(each, found := _rebalance(HOSTS[each], number), flush=True)
            if not found:
                break
