"""What a study is asked, what it keeps, and how its parts are found."""

import importlib
import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    ValidationError,
)

from balance.report.document import Document
from balance.runs.commands import STUDIES, Command, command_named
from balance.runs.plan import Plan
from balance.runs.planning import make_plan
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.runs.storage.consistency import first_problem
from balance.runs.storage.manifest import CellInfo, Finite, Manifest
from balance.runs.storage.store import damaged_manifest
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver

_CONFIG = ConfigDict(defer_build=True, allow_inf_nan=False)
_Maybe = Finite | None
_FIGURE = TypeAdapter(tuple[_Maybe, _Maybe, _Maybe, int, _Maybe], config=_CONFIG)


def _read_estimate(given: object) -> Estimate:
    return given if isinstance(given, Estimate) else Estimate(*_FIGURE.validate_python(given))


StoredEstimate = Annotated[Estimate, PlainValidator(_read_estimate), PlainSerializer(astuple)]


class Stored(BaseModel):
    model_config = _CONFIG


class CardEdit(Stored):
    card: str
    column: str
    before: int
    after: int


class Result(Stored):
    """What a study concluded from games that its run does not hold. The manifest keeps it."""

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        """Whether a run with these cells could have concluded this."""
        return True

    def store_in(self, manifest: Manifest) -> None:
        manifest.findings = self.model_dump(mode="json")

    @classmethod
    def of(cls, manifest: Manifest, folder: Path | None = None) -> Self:
        try:
            found = cls.model_validate_json(json.dumps(manifest.findings), strict=True)
        except ValidationError as error:
            raise damaged_manifest(folder or Path(), first_problem(error, "findings")) from None
        if not found.fits(manifest.cells):
            raise damaged_manifest(folder or Path(), "findings do not fit the cells")
        return found


ResultT = TypeVar("ResultT", bound=Result)


class Studied(Results, Generic[ResultT]):
    """A run's figures, with its study's result."""

    def __init__(self, results: Results, kind: type[ResultT]) -> None:
        vars(self).update(vars(results))
        self.found = kind.of(results.manifest, results.store.folder)


@dataclass
class Request:
    """One call of a study."""

    command: Command
    scenario: Scenario
    file: str | Path | None = None
    given: Mapping[str, Any] = field(default_factory=dict)
    """The flags or keywords, which the scenario has already taken in."""
    began: float = field(default_factory=time.monotonic)
    judge: str = ""
    """Who plays wherever the scenario names nobody, if not the game's usual strategy."""

    @property
    def place(self) -> str:
        return str(self.file or "The scenario")

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.scenario)

    def plan(self, scenario: Scenario | None = None, **options: Any) -> Plan:
        """Of its scenario, or of one that was made from that. The options are `make_plan`'s."""
        name, line = self.command.name, self.command.line(self.file, self.given)
        when, is_named = self.command.catches_up, self.scenario.names_strategies
        options["catches_up"] = when == "always" or (when == "unless named" and not is_named)
        options["usual"] = self.judge
        return make_plan(scenario or self.scenario, name, line, resolver=self.resolver, **options)


Play = Callable[[Driver, Path], Results]
"""Plays a study into a folder that is locked for it."""


@dataclass(frozen=True)
class Study(Generic[ResultT]):
    """The `STUDY` in a study's `run.py`."""

    result: type[ResultT]
    prepare: Callable[..., Play]
    """Refuses bad input. It gets the `Request`, and each flag that is no key of a scenario."""
    document: Callable[[Studied[ResultT]], Document]
    json: Callable[[Studied[ResultT]], dict[str, Any]] = lambda _: {}
    """The keys that it adds to those of every run."""
    proposals: Callable[[Studied[ResultT]], Iterable[CardEdit]] = lambda _: ()
    proposed_settings: Callable[[Studied[ResultT]], Mapping[str, Any]] = lambda _: {}
    """Both are for the studio to offer."""


def study_named(name: str) -> Study[Any]:
    """A scratch run reads as a sweep."""
    module = importlib.import_module(f"{STUDIES}.{command_named(name).name or 'sweep'}.run")
    study: Study[Any] = module.STUDY
    return study
