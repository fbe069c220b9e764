"""`blocks.jsonl`: one line for each block that is whole."""

import json
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from balance.runs.storage.blocks import CHANCE, GAMES, PRICE, TABLES, bounds_around

LEDGER = "blocks.jsonl"
_IN_PARTS = "|".join(sorted(TABLES.keys() - {GAMES, PRICE, CHANCE}))
_NAME = re.compile(
    rf"(?:({PRICE}|{CHANCE})-|({_IN_PARTS})-\d{{3}}-)?cell-\d{{3}}-deal-(\d{{12}})",
    re.ASCII,
)


class Entry(NamedTuple):
    stop: int
    crc: dict[str, int]
    """The checksum of each table's file."""

    def checksum(self, name: str) -> int:
        return zlib.crc32(json.dumps([name, *self], sort_keys=True).encode())

    def line(self, name: str) -> str:
        # The line break comes first, so that a line cut off earlier spoils only itself.
        return "\n" + json.dumps({"block": name, "check": self.checksum(name), **self._asdict()})


def _problem(line: Any) -> str:
    if not isinstance(line, dict):
        return "it is not a block"
    name, stop, crc = line.get("block"), line.get("stop"), line.get("crc")
    if not (parts := isinstance(name, str) and _NAME.fullmatch(name)):
        return "block is missing or impossible"
    start, latest = bounds_around(int(parts[3]))
    if start != int(parts[3]) or type(stop) is not int or not start < stop <= latest:
        return "stop is missing, or does not fit the block"
    main, *others = TABLES[parts[1] or parts[2] or GAMES]
    tables_fit = isinstance(crc, dict) and main in crc and crc.keys() <= {main, *others}
    if not tables_fit or any(type(each) is not int or each >> 32 for each in line["crc"].values()):
        return "crc is missing or impossible"
    expected = Entry(stop, line["crc"]).checksum(line["block"])
    return "" if line.get("check", expected) == expected else "it has been altered"


def read_ledger(path: Path) -> tuple[dict[str, Entry], list[str]]:
    """The blocks, and what is wrong with each line that no run could have written.

    A block's last line counts. One that a crash cut off is skipped, and so played again.
    """
    ledger, problems = {}, []
    for number, text in enumerate(path.read_bytes().splitlines() if path.is_file() else (), 1):
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            continue
        if problem := _problem(line):
            problems.append(f"{path}, line {number} is damaged: {problem}.")
        else:
            ledger[line["block"]] = Entry(line["stop"], line["crc"])
    return ledger, problems
