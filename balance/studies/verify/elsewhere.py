"""Prepares and plays a game in other processes, to see that they all make the same of it."""

import contextlib
import json
import os
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from balance.engine.digests import Digests, first_difference, rules_digests
from balance.engine.verify.conformance import play_at_random, setups_to_check
from balance.errors import RunFailed
from balance.runs.cell_spec import simulator_for
from balance.runs.determinism import constants_in
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario

_HASH_SEEDS = range(1, 7)
"""A set of two has an even chance of the same order, so one other process is not enough."""
_AT_ONCE = 2
_GAMES_IF_COMPILED = 50
_START = (
    f"import sys; sys.path.append({str(Path(__file__).parents[3])!r}); "
    f"from {__name__} import print_digests; print_digests(*sys.argv[1:])"
)


def _digests(scenario: Scenario) -> Digests:
    resolver = Resolver(scenario)
    found, simulator = constants_in(resolver.source), simulator_for(resolver.source)
    for number, (words, setup) in enumerate(setups_to_check(resolver.game, resolver.cards)):
        rules = simulator.game.make_rules(setup)
        found |= {f"with {words}, {part}": each for part, each in rules_digests(rules).items()}
        if simulator.loop.compiled or number == 0:
            played = play_at_random(
                simulator, rules, _GAMES_IF_COMPILED if simulator.loop.compiled else 2
            )
            found[f"with {words}, play"] = str(zlib.crc32(played.results.tobytes()))
    return found


def print_digests(scenario: str) -> None:
    with contextlib.redirect_stdout(sys.stderr):
        found = _digests(Scenario.model_validate_json(scenario))
    print(json.dumps(found))


def _in_another_process(scenario: str, hash_seed: int) -> Digests:
    done = subprocess.run(
        [sys.executable, "-P", "-c", _START, scenario],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise RunFailed(done.stderr.strip().rpartition("\n")[2] or "it was stopped")
    found: Digests = json.loads(done.stdout.splitlines()[-1])
    return found


def what_differs_elsewhere(scenario: Scenario) -> str:
    """The first thing that two processes make differently, or ""."""
    given = json.dumps(scenario.model_dump(include={"game", "home", "cards", "columns"}))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        first, *others = pool.map(partial(_in_another_process, given), _HASH_SEEDS)
    return next(filter(None, (first_difference(first, each) for each in others)), "")
