"""The studio, as a process that is sent edits as its page sends them."""

import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any
from urllib.request import urlopen

import psutil

from balance import Runner
from benchmarks.figures import Figure
from benchmarks.measuring import Bench

_IDLE_SECONDS, _OTHER_EDITS = 10, 40


class _Page:
    def __init__(self, address: str) -> None:
        self._address, self._edits = address, itertools.count()
        self._events = urlopen(address.replace("/?", "/events?"))

    def do(self, action: str, **values: Any) -> int:
        address = self._address.replace("/?", f"/do/{action}?")
        with urlopen(address, json.dumps(values).encode()) as answer:
            return int(json.load(answer)["revision"])

    def figures(self, revision: int, final: bool) -> None:
        """Waits for them."""
        for line in self._events:
            found = line.startswith(b"data:") and json.loads(line[5:]).get("figures")
            if found and found["revision"] == revision and found["final"] >= final:
                return

    def wait_for(self, words: str) -> None:
        next(line for line in self._events if words.encode() in line)

    def seconds_after_edit(self, final: bool) -> float:
        began, number = time.perf_counter(), next(self._edits)
        # No two sheets are alike, so nothing that was read before can be used again.
        revision = self.do("edit", cell=["cards", "Corn", "tags"], text=f"Grain, Batch {number}")
        self.figures(revision, final)
        return time.perf_counter() - began


def _figures(page: _Page, server: psutil.Process, games: int) -> Iterator[Figure]:
    def megabytes(edits: int) -> float:
        for _ in range(edits - 1):
            firsts.append(page.seconds_after_edit(final=False))
        page.seconds_after_edit(final=True)
        return float(sum(each.memory_info().rss for each in (server, *server.children())) / 1e6)

    def cpu_seconds() -> float:
        return float(sum(sum(each.cpu_times()[:2]) for each in (server, *server.children())))

    firsts: list[float] = []
    page.do("open_game", game="farmers")
    page.figures(page.do("choose", n=games), final=True)
    early, late = megabytes(20), megabytes(180)
    yield Figure("an edit to its first figures: median seconds", statistics.median(firsts))
    yield Figure("  the slowest in twenty", statistics.quantiles(firsts, n=20)[-1], at_most=1)
    yield Figure("memory after 200 edits, over that after 20", late / early, at_most=1.2)
    ratios = []
    with Runner() as runner:
        for number in range(6):
            began = time.perf_counter()
            runner.sweep(game="farmers", n=games, set={"card.Corn.source": f"edit {number}"})
            ratios.append((time.perf_counter() - began) / page.seconds_after_edit(final=True))
    yield Figure("games a second, over a warm sweep's", statistics.median(ratios[1:]), at_least=0.8)
    before = cpu_seconds()
    time.sleep(_IDLE_SECONDS)
    yield Figure(
        "share of a core when idle", (cpu_seconds() - before) / _IDLE_SECONDS, at_most=0.01
    )


def _others(page: _Page) -> Iterator[Figure]:
    """Each edit comes while the work that follows the last one's first figures is going on."""

    def slowest(sheet: str, card: str, column: str) -> float:
        seconds = []
        for number in range(_OTHER_EDITS):
            time.sleep(number % 4 / 2)
            began = time.perf_counter()
            page.figures(page.do("edit", cell=[sheet, card, column], text=str(number + 11)), False)
            seconds.append(time.perf_counter() - began)
        return statistics.quantiles(seconds, n=20)[-1]

    page.figures(page.do("open_game", game="growing-season"), final=True)
    found = slowest("crops", "Garlic", "harvest")
    yield Figure("the slowest in twenty, with bought cards: Growing Season", found, at_most=1)
    page.do("new_game", name="salt-road")
    page.wait_for("Played by <b>learned")
    found = slowest("cards", "Pebble", "copies")
    yield Figure("  with a bot that catches up: a new game", found, at_most=1)


def measure(bench: Bench) -> Iterator[Figure]:
    command = [sys.executable, "-m", "balance", "studio", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http\S+", line) for line in server.stdout or ())
            page = _Page(next(filter(None, found))[0])
            yield from _figures(page, psutil.Process(server.pid), bench.count(1e5))
            yield from _others(page)
        finally:
            server.terminate()
            server.communicate()
