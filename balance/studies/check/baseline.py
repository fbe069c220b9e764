"""A baseline: what a scenario's gated figures were, and what produced them."""

import json
import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from balance.errors import BadInput
from balance.files import BASELINE, read_text, write_output
from balance.runs.storage.changes import Inputs
from balance.runs.storage.identities import portable
from balance.stats.estimators.intervals import Estimate, Z

BASELINE_FORMAT = 1
_MAX_BYTES = 50_000_000
Finite = Annotated[float, Field(allow_inf_nan=False)]


class BaselineCell(BaseModel):
    model_config = ConfigDict(defer_build=True)
    games: int = Field(gt=0)
    figures: dict[
        str, tuple[Finite, Annotated[Finite, Field(ge=0)], Annotated[int, Field(gt=0)]]
    ] = Field(min_length=1)
    """Each figure's value, standard error and deals."""
    inputs: Inputs
    """Those that are not the same in every cell."""

    def estimate(self, name: str) -> Estimate:
        if name not in self.figures:
            return Estimate(None)
        value, error, deals = self.figures[name]
        return Estimate(value, value - Z * error, value + Z * error, deals, error)


class Baseline(BaseModel):
    model_config = ConfigDict(defer_build=True)
    format: int = BASELINE_FORMAT
    game: str
    package: str
    seed: int
    cells: dict[str, BaselineCell]
    inputs: Inputs

    def inputs_of(self, identity: str) -> Inputs:
        return self.inputs | self.cells[identity].inputs


def baseline_path(scenario: Path) -> Path:
    return scenario.with_suffix(".baseline.json")


def read_baseline(path: Path, update_command: str) -> Baseline:
    if not path.exists():
        raise BadInput(f"There is no baseline {path}. To make it:\n  {update_command}")
    try:
        stored = json.loads(read_text(path, _MAX_BYTES))
        if stored["format"] <= BASELINE_FORMAT:
            baseline = Baseline.model_validate(stored)
            names = portable([*baseline.cells])
            baseline.cells = dict(zip(names, baseline.cells.values(), strict=True))
            return baseline
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BadInput(
            f"{path} is damaged. Restore it from version control, or make it afresh:\n  "
            f"{update_command}"
        ) from None
    raise NewerBaseline(
        f"{path} has baseline format {stored['format']}, which is newer than this version reads. "
        "Upgrade balance."
    )


class NewerBaseline(BadInput):
    """Not even `--update` replaces one of these."""


def write_baseline(path: Path, baseline: Baseline) -> None:
    """Sorted, with one figure a line, so that a change reads well in review."""
    text = json.dumps(baseline.model_dump(), indent=1, ensure_ascii=False)
    text = re.sub(r"\[\n +(\S+)\n +(\S+)\n +(\S+)\n +\]", r"[\1 \2 \3]", text)
    write_output(path, text + "\n", BASELINE)
