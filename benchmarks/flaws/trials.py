"""What each command makes of one case. Each trial has a new folder, with nothing learned."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from balance.studies.init.own_games import scenario_file
from benchmarks.flaws.commands import Workspace
from benchmarks.flaws.planting import DEAD_LINE, HEAD_START, NONE, ROLE, STALL, Case
from benchmarks.flaws.truth import card_size, true_problems, true_size

Outcome = dict[str, Any]
_FIRST = 3
_TOPICS = {HEAD_START: "seats", ROLE: "seats", STALL: "unfinished"}


def tells_of(problem: Mapping[str, Any], case: Case) -> bool:
    """Its sentence must name what was planted: half of a line's cards, or the seat that leads."""
    sentence = problem["sentence"]
    if problem["topic"] != _TOPICS.get(case.kind, "cards"):
        return False
    if case.kind in (HEAD_START, ROLE):
        return f"{case.names[0]} wins" in sentence
    claim = sentence.partition(":")[0]
    is_weak = any(word in claim for word in ("too weak", "dead weight", "does not pay"))
    if case.kind != STALL and is_weak == ("good" in case.kind):
        return False
    named = sum(name in sentence.partition(" Also ")[0] for name in case.names)
    return named >= (len(case.names) / 2 if case.kind == DEAD_LINE else len(case.names))


def review(workspace: Workspace, case: Case) -> Outcome:
    answer = workspace.run("review", "game.toml", "--seed", case.seed, "--no-report")
    flaws = [each for each in answer["problems"] if each["severity"] != "unknown"]
    return {
        "found": case.kind != NONE and any(tells_of(each, case) for each in flaws[:_FIRST]),
        "marks_a_problem": any(each["severity"] == "problem" for each in flaws),
        "seconds": round(answer["seconds"]),
        "said": [f"{each['severity']}: {each['sentence']}" for each in flaws],
    }


def truth(workspace: Workspace, case: Case) -> Outcome:
    if case.kind == NONE:
        return {"problems": true_problems(workspace, case, case.host.player_counts)}
    return {"size": true_size(workspace, case)}


def check(workspace: Workspace, case: Case) -> Outcome:
    """The baseline is of the host, with the gate that `init` writes for a designer's game."""
    case.host.lay_out(workspace.folder)
    gate = tomlkit.parse(scenario_file(case.host.name, workspace.folder)[1])
    gate.update(tomlkit.parse((workspace.folder / "game.toml").read_bytes()))
    (workspace.folder / "gate.toml").write_text(tomlkit.dumps(gate))
    kept = workspace.cache / "baselines" / f"{case.host.name}.json"
    if not kept.exists():
        workspace.run("check", "gate.toml", "--update")
        kept.parent.mkdir(exist_ok=True)
        shutil.copyfile(workspace.folder / "gate.baseline.json", kept)
    shutil.copyfile(kept, workspace.folder / "gate.baseline.json")
    case.lay_out(workspace.folder)
    answer = workspace.run("check", "gate.toml", "--seed", case.seed, allowed=(0, 1, 3))
    moved = answer["scenarios"][0]["cards"]
    return {
        "found": answer["verdict"] == "fail" and case.names[0] in moved[:_FIRST],
        "seconds": round(answer["seconds"]),
        "said": moved,
    }


def rebalance(workspace: Workspace, case: Case) -> Outcome:
    words = "rebalance", "game.toml", "--write", "fair", "--seed", case.seed, "--no-report"
    answer = workspace.run(*words)
    edits = [f"{e['card']} {e['column']} {e['before']} to {e['after']}" for e in answer["edits"]]
    others = sum(each["card"] not in case.names for each in answer["edits"])
    outcome = {"others": others, "seconds": round(answer["seconds"]), "said": edits, "size": None}
    if len(edits) > others:
        for sheet in (workspace.folder / "fair").glob("*.csv"):
            shutil.copyfile(sheet, workspace.folder / "cards" / sheet.name)
        outcome["size"] = card_size(workspace, replace(case, seed=case.seed + 1))
    return outcome


TRIALS: dict[str, Callable[[Workspace, Case], Outcome]] = {
    "truth": truth,
    "review": review,
    "earlier": review,
    "check": check,
    "rebalance": rebalance,
}


def run_trial(name: str, case: Case, code: Path, folder: Path) -> Outcome:
    workspace = Workspace(code, folder / f"{case.seed}-{case.host.name}-{name}", folder / "cache")
    shutil.rmtree(workspace.folder, ignore_errors=True)
    case.lay_out(workspace.folder)
    outcome = TRIALS[name](workspace, case)
    shutil.rmtree(workspace.folder)
    return outcome
