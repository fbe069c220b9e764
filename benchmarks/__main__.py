"""python -m benchmarks [OPTION...] [NAME...]. With --help it lists both."""

import argparse
import contextlib
import os
import platform
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

# As on the command line, each process keeps to one core. This must come before the imports.
os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")

from balance.compiler.target import processor
from benchmarks import (
    cards,
    commands,
    designer,
    games,
    growth,
    headline,
    learning,
    logs,
    search,
    strength,
    studio,
    warm,
    workers,
)
from benchmarks.figures import HEADER, Figure
from benchmarks.flaws import scores as flaws
from benchmarks.measuring import Bench, Unmeasurable
from scripts.marked import DOCS, fill, table

PAGE = DOCS / "performance.md"
GROUPS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "headline": headline.measure,
    "games": games.rates,
    "farmers": commands.farmers,
    "startup": commands.startup,
    "compile": commands.compiling,
    "stages": games.stages,
    "growth": growth.measure,
    "workers": workers.measure,
    "logs": logs.measure,
    "cancel": warm.cancelling,
    "studio": studio.measure,
    "search": search.measure,
    "learning": learning.measure,
    "known-answers": strength.known_answers,
    "designs": strength.designs,
    "shipped": strength.shipped,
    "cards": cards.measure,
    "review": cards.reviewing,
    "designer": designer.measure,
    "flaws": flaws.measure,
}


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(GROUPS)}")
    parser.add_argument(
        "--yardstick",
        metavar="COMMAND",
        default="",
        help="plays greedy two-player Farmers: takes a number of games, prints JSON with `seconds`",
    )
    parser.add_argument(
        "--against", metavar="COMMIT", default=headline.RELEASE, help="for the group headline"
    )
    parser.add_argument(
        "--design",
        metavar="FILE",
        type=Path,
        default=headline.DESIGN,
        help="a designer's game that both commits can run, for the wait after an edit",
    )
    parser.add_argument(
        "--scale", type=float, default=1.0, help="multiplies game counts; targets are for 1"
    )
    parser.add_argument("--write", action="store_true", help="put the figures in the manual")
    arguments = parser.parse_args()
    if arguments.write and arguments.scale != 1:
        parser.error("--write is for groups at full size")
    if unknown := [name for name in arguments.names if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}. Choose from: {', '.join(GROUPS)}")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0")
    return arguments


def machine() -> str:
    return (
        f"Measured on {os.cpu_count()} cores of a {processor()[0]} processor, with "
        f"{platform.system()} and Python {platform.python_version()}.\n"
    )


def write(found: dict[str, list[Figure]]) -> None:
    """A group names its own machine if the page's other figures are from another."""
    columns = ["What", "Measured", "Target"]
    parts = {name: table(columns, map(Figure.row, each)) for name, each in found.items()}
    if found.keys() == GROUPS.keys():
        parts["machine"] = machine()
    elif f"machine -->\n{machine()}" not in PAGE.read_text("utf-8"):
        parts = {name: f"{text}\n{machine()}" for name, text in parts.items()}
    fill(PAGE, "performance", parts.get)


def main() -> int:
    """1 if a group could not be measured. A missed target is only marked."""
    arguments = read_arguments()
    # The benchmarks run in folders of their own, where a relative path would be lost.
    yardstick = [
        os.path.abspath(word) if os.path.isfile(word) else word  # noqa: PTH100, PTH113
        for word in shlex.split(arguments.yardstick)
    ]
    bench, failed = (
        Bench(arguments.scale, yardstick, arguments.against, arguments.design.resolve()),
        False,
    )
    if bench.scale != 1:
        print(f"Game counts are {bench.scale:g} of those named, so the targets do not apply.")
    print(HEADER)
    found: dict[str, list[Figure]] = {}
    for name in arguments.names or GROUPS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            try:
                for figure in GROUPS[name](bench):
                    print(figure.line(judged=bench.scale == 1), flush=True)
                    found.setdefault(name, []).append(figure)
            except Unmeasurable as problem:
                print(f"  Not measured: {problem}", flush=True)
                failed = True
    if arguments.write and not failed:
        write(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
