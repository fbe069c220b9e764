"""Two runs side by side."""

from dataclasses import dataclass

from balance.errors import BadInput
from balance.runs.storage.blocks import bounds
from balance.runs.storage.changes import (
    RULES,
    Inputs,
    LineChange,
    changed_lines,
    changes_in,
    inputs_of,
)
from balance.stats.estimators.intervals import newcombe
from balance.stats.metrics.figures import figure_groups
from balance.stats.metrics.results import CellResult, Figures, Pairing, Results, as_one_game
from balance.stats.metrics.sample import read_sample


@dataclass(frozen=True)
class CellChange:
    before: CellResult
    now: CellResult
    difference: Figures
    paired: bool


@dataclass(frozen=True)
class Comparison:
    before: Results
    now: Results
    cells: list[CellChange]
    changes: list[str]
    unmatched: list[str]
    lines: list[LineChange]


def _pairs(before: Results, now: Results) -> list[tuple[CellResult, CellResult]]:
    """By identity. Two single cells with as many players are compared whatever else differs."""
    old, new = before.manifest.identities, now.manifest.identities
    theirs = {old[cell.info.cell]: cell for cell in before.cells if cell.games}
    ours = [cell for cell in now.cells if cell.games]
    if (
        len(theirs) == len(ours) == 1
        and (only := next(iter(theirs.values()))).info.players == ours[0].info.players
    ):
        return [(only, ours[0])]
    return [(theirs[name], cell) for cell in ours if (name := new[cell.info.cell]) in theirs]


def _change(before: Results, now: Results, old: CellResult, new: CellResult) -> CellChange:
    seeds = {run.manifest.seed + cell.info.seed_offset for run, cell in ((before, old), (now, new))}
    versions = before.manifest.versions, now.manifest.versions
    if len(seeds) == 1 and versions[0].streams == versions[1].streams:
        same = (
            old.info.inputs == new.info.inputs and versions[0].rules_hash == versions[1].rules_hash
        )
        pairing = Pairing(new.info.sides, same)
        for start, stop in bounds(max(old.info.deals, new.info.deals)):
            if start >= min(before.store.furthest_deal, now.store.furthest_deal):
                break
            samples = [
                read_sample(run.store, cell.info, start, min(stop, cell.info.deals), [])
                for run, cell in ((now, new), (before, old))
                if start < min(old.info.deals, new.info.deals)
            ]
            if samples and samples[0] and samples[1]:
                pairing.add(figure_groups(samples[0]), figure_groups(samples[1]))
        changes = pairing.differences()
        if old.repeats.is_one_game and new.repeats.is_one_game:
            changes = as_one_game(changes)
        return CellChange(old, new, changes, paired=True)
    apart = {
        name: newcombe(figure, old[name])
        for name, figure in new.metrics.items()
        if name in old.metrics
    }
    return CellChange(old, new, apart, paired=False)


def _as_stored(run: Results, cell: CellResult) -> Inputs:
    """A player that has caught up is still the same strategy, and the page says what it did."""
    inputs = inputs_of(run.manifest, cell.info)
    for each in cell.info.lineup:
        if (info := run.manifest.learned.get(each.hash)) and info.caught_up_from:
            key = f"strategy {each.label}"
            inputs[key] = inputs[key].replace(each.hash, info.caught_up_from)
    return inputs


def compare_runs(before: Results, now: Results) -> Comparison:
    games = before.manifest.game.name, now.manifest.game.name
    start = f"{before.folder} and {now.folder} cannot be compared"
    if games[0] != games[1]:
        raise BadInput(f"{start}: they are of different games, {games[0]} and {games[1]}.")
    pairs = _pairs(before, now)
    identities = [[cell.info.identity for cell in run.cells] for run in (before, now)]
    if not pairs:
        first, second = (" / ".join(each[:4]) for each in identities)
        raise BadInput(
            f"{start}: they have no played cell in common. The first has {first}. The second has "
            f"{second}."
        )
    changes = changes_in((_as_stored(before, old), _as_stored(now, new)) for old, new in pairs)
    if lines := changed_lines(before.manifest, now.manifest):
        changes = [*map(str, lines), *(each for each in changes if not each.startswith(RULES))]
    matched = {cell.info.identity for pair in pairs for cell in pair}
    unmatched = [identity for each in identities for identity in each if identity not in matched]
    cells = [_change(before, now, *pair) for pair in pairs]
    return Comparison(before, now, cells, changes, unmatched, lines)
