"""python -m benchmarks.flaws FOLDER [--trials A,B] [--fair N] [SEED...]: tries practice seeds."""

import argparse
import contextlib
from pathlib import Path

from benchmarks.flaws.planting import KEPT_SEEDS, PLANTERS, planted
from benchmarks.flaws.scores import Record, fair_figures, flaw_figures
from benchmarks.flaws.trials import TRIALS

parser = argparse.ArgumentParser(prog="python -m benchmarks.flaws")
parser.add_argument("folder", type=Path, help="where outcomes are kept")
parser.add_argument("seeds", type=int, nargs="*", help="default: one for each planter")
parser.add_argument("--trials", default=",".join(TRIALS))
parser.add_argument("--fair", type=int, default=0, help="so many reviews of games with no flaw")
arguments = parser.parse_intermixed_args()
if any(seed % 2 and seed >= KEPT_SEEDS.start for seed in arguments.seeds):
    parser.error(f"odd seeds from {KEPT_SEEDS.start} are kept for `python -m benchmarks flaws`")
(folder := arguments.folder.resolve()).mkdir(parents=True, exist_ok=True)
with contextlib.chdir(folder):
    record = Record(folder, arguments.trials.split(","))
    cases = [*map(planted, arguments.seeds or range(0, 2 * len(PLANTERS), 2))]
    figures = (
        fair_figures(record, 0, arguments.fair) if arguments.fair else flaw_figures(record, cases)
    )
    for figure in figures:
        print(figure.line(judged=False))
