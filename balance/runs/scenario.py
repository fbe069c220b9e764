"""A scenario: what to play, from a TOML file, from flags, or from both."""

import itertools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from balance.errors import BadInput, nearest, quoted, unknown
from balance.files import relative
from balance.notation import as_list, flattened, read_count
from balance.resources import shipped_folder
from balance.sources import read_toml
from balance.text import is_unicode
from balance.validation import cause

SCENARIO_FORMAT = 1
DEFAULT_GAMES = 100_000
SECONDS_PER_DECISION = 8.0
BLANK = re.compile(r"\{(\w*)\}")
_BLANKS = ("value", "reference", "change")


def _count(value: Any) -> Any:
    return read_count(int(value) if isinstance(value, float) and value % 1 == 0 else value, "")


def _path(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, Path) else value


def _sentence(text: str) -> str:
    for blank in BLANK.findall(text):
        if blank not in _BLANKS:
            raise ValueError(f"it cannot use {quoted(f'{{{blank}}}')}. {nearest(blank, _BLANKS)}")
    return text


Sentence = Annotated[str, AfterValidator(_sentence)]
Count = Annotated[int, BeforeValidator(_count)]
Keyed = Annotated[dict[str, Any], BeforeValidator(flattened)]
Lineup = Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(as_list)]
Place = Annotated[str, BeforeValidator(_path)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Variant(_Strict):
    set: Keyed = {}
    cards: Place | None = None
    strategies: Lineup | None = None


class Question(_Strict):
    """What a study is about, and how to word each way that it may come out."""

    about: str = ""
    figure: str = ""
    variant: str | None = None
    against: float | None = None
    higher: Sentence = ""
    lower: Sentence = ""
    same: Sentence = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parts = (self.figure, self.higher, self.lower, self.same)
        if any(parts) != all(parts) or not (self.about or self.figure):
            raise ValueError("give `about`, or all of `figure`, `higher`, `lower` and `same`")
        return self


class Scenario(_Strict):
    format: int = SCENARIO_FORMAT
    title: str = ""
    description: str = ""
    answer: Question | None = None
    seconds_per_decision: float = Field(SECONDS_PER_DECISION, gt=0, le=3600)
    game: str
    n: Count | None = None
    players: Annotated[list[int], BeforeValidator(as_list), Field(min_length=1)] | None = None
    strategies: Lineup | None = None
    rotate: bool = True
    seed: int = Field(0, ge=0, le=2**62)
    cards: Place | None = None
    columns: dict[str, str] = {}
    """A heading in the designer's sheets -> the column that it is, or "ignore"."""
    set: Keyed = {}
    vary: Keyed = {}
    variants: dict[str, Variant] = {}
    price: bool = False
    precision: float | None = Field(None, gt=0, lt=0.5)
    only: Names = []
    pairs: bool = False
    ban: bool = False
    removal: bool = False
    column: Names = []
    lock: Names = []
    bound: Keyed = {}
    max_edits: int | None = Field(None, ge=1)
    budget: Count | None = None
    tolerance: Keyed = {}
    expect: list[Keyed] = []
    search: Keyed = {}
    jobs: int | None = Field(None, ge=1, le=1024)
    out: Place | None = None
    report: Place | bool = True
    scheduler: str | None = None
    home: str = Field(".", exclude=True)
    """The folder that holds the designer's `strategies/` and games."""

    @classmethod
    def checked(cls, values: Mapping[str, Any], place: str = "") -> Self:
        start = f"{place}: " if place else ""
        if isinstance(values.get("format"), int) and values["format"] > SCENARIO_FORMAT:
            raise BadInput(
                f"{start}scenario format {values['format']} is newer than this version reads. "
                "Upgrade balance."
            )
        try:
            scenario = cls(**values)
        except ValidationError as error:
            problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        else:
            for name in (name for name, value in scenario if not is_unicode(value)):
                raise BadInput(f"{start}{name}: {quoted(values[name])} is not valid UTF-8.")
            return scenario
        *parents, key = problem["loc"]
        if problem["type"] == "extra_forbidden":
            table = cls if not parents else Question if parents[0] == "answer" else Variant
            known = [k for k in table.model_fields if k != "home"]
            raise unknown("key", key, known, ", ".join([place, *map(str, parents)]).strip(", "))
        if problem["loc"] == ("game",) and problem["type"] == "missing":
            raise BadInput(f"{start}name a game, as in --game NAME. `balance games` lists them.")
        names = [str(part) for part in problem["loc"] if isinstance(part, str) and "[" not in part]
        raise BadInput(f"{start}{'.'.join(names)}: {cause(problem).removeprefix(': ')}")

    @property
    def names_strategies(self) -> bool:
        in_variants = any(each.strategies for each in self.variants.values())
        return bool(self.strategies or in_variants or "strategy" in self.vary)

    def with_changes(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def with_sheets(self, rename: Callable[[str], str]) -> Self:
        """With each folder of sheets renamed: in `cards`, in `vary` and in the variants."""

        def renamed(name: Any) -> Any:
            return rename(name) if isinstance(name, str) else name

        vary = dict(self.vary)
        if isinstance(vary.get("cards"), list):
            vary["cards"] = [renamed(name) for name in vary["cards"]]
        variants = {
            name: variant.model_copy(update={"cards": renamed(variant.cards)})
            for name, variant in self.variants.items()
        }
        return self.with_changes(cards=renamed(self.cards), vary=vary, variants=variants)

    def as_toml(self) -> dict[str, Any]:
        values = self.model_dump(exclude_defaults=True)
        values["variants"] = {
            name: v.model_dump(exclude_defaults=True) for name, v in self.variants.items()
        }
        return {"format": SCENARIO_FORMAT} | {k: v for k, v in values.items() if v != {}}


def find_scenario(name: str | Path) -> Path:
    """A file, or a shipped scenario, named `GAME/NAME`."""
    shipped = shipped_folder("scenarios")
    inside = Path(name).as_posix().removeprefix("scenarios/").removesuffix(".toml")
    for path in (Path(name), shipped / f"{inside}.toml"):
        if os.path.isfile(path):  # noqa: PTH113  (it does not raise on an impossible name)
            return path
    nearby = [str(p) for p in itertools.islice(Path().glob("scenarios/**/*.toml"), 500)]
    nearby += [str(p.relative_to(shipped).with_suffix("")) for p in shipped.rglob("*.toml")]
    raise BadInput(f"There is no scenario {quoted(name)}. {nearest(name, nearby)}")


def load_scenario(file: str | Path | None, flags: Mapping[str, Any]) -> Scenario:
    """The file, if any, overridden by the flags that were given."""
    given = {key: value for key, value in flags.items() if value not in (None, [], (), {})}
    if file is None:
        return _from_flags(given)
    path = find_scenario(file)
    values = _with_flag_spellings(read_toml(path), str(path))
    if "game" in given:
        values.setdefault("game", given["game"])
    base = _relative_to(path.parent, Scenario.checked(values, str(path)))
    over = _from_flags({"game": base.game, **given})
    return _overridden(base, over, set(given)).with_changes(home=str(_home_of(path)))


def _from_flags(given: Mapping[str, Any]) -> Scenario:
    scenario = Scenario.checked(given)
    if both := sorted(scenario.set.keys() & scenario.vary.keys()):
        raise BadInput(f"{both[0]} is in both --set and --vary. Keep one.")
    return scenario


def _overridden(base: Scenario, over: Scenario, given: set[str]) -> Scenario:
    """A flag wins wherever the file speaks of the same thing: in `set`, `vary` or a variant."""
    forced: dict[str, Any] = dict.fromkeys(given & {"cards", "strategies"})
    taken = {*over.set, *over.vary, *("strategy" if k == "strategies" else k for k in forced)}

    def rest(table: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in table.items() if key not in taken}

    changes = {key: getattr(over, key) for key in given}
    if len(over.strategies or ()) > 1:
        changes.setdefault("players", None)
    changes["set"], changes["vary"] = rest(base.set) | over.set, rest(base.vary) | over.vary
    changes["variants"] = {
        name: variant.model_copy(update={"set": rest(variant.set), **forced})
        for name, variant in base.variants.items()
    }
    return base.with_changes(**changes)


def _with_flag_spellings(values: dict[str, Any], place: str) -> dict[str, Any]:
    """A scenario may use the very words of the flags."""
    if "home" in values:
        raise unknown("key", "home", Scenario.model_fields.keys() - {"home"}, place)
    if "max-edits" in values and "max_edits" not in values:
        values["max_edits"] = values.pop("max-edits")
    for flag, key in (("strategy", "strategies"), ("no_rotate", "rotate"), ("no_report", "report")):
        for spelling in {flag, flag.replace("_", "-")} & set(values):
            if key in values:
                raise BadInput(f"{place}: {spelling} and {key} say the same thing. Keep one.")
            value = values.pop(spelling)
            values[key] = not value if isinstance(value, bool) else value
    return values


def _home_of(scenario: Path) -> Path:
    """Here, unless only the scenario's own workspace has strategies or games."""
    if not Path("strategies").is_dir() and not scenario.is_relative_to(shipped_folder("scenarios")):
        for folder in list(scenario.resolve().parents)[:3]:
            if (folder / "strategies").is_dir() or (folder / "games").is_dir():
                return Path(relative(folder))
    return Path()


def _relative_to(folder: Path, scenario: Scenario) -> Scenario:
    def placed(name: Any) -> Any:
        if not isinstance(name, str):
            return name
        return os.path.normpath(folder / os.path.expanduser(name))  # noqa: PTH111

    def sheets(name: str) -> str:
        """A bare name that is not there may be one of the game's own sets of sheets."""
        path: str = placed(name)
        return name if Path(name).name == name and not os.path.exists(path) else path  # noqa: PTH110

    moved = scenario.with_sheets(sheets)
    return moved.with_changes(out=placed(scenario.out), report=placed(scenario.report))
