"""The Farmers sheet, and which cards a target picks out."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Self

from balance.games.farmers import effects
from balance.games.farmers.state import EACH_TURN, Does
from balance.kit import (
    Card,
    Cards,
    Effects,
    Trigger,
    Verb,
    Whole,
    Words,
    column,
    nearest,
    one_of,
    quoted,
    singulars,
)

RESOURCES = ("Crop", "Animal")
PERMANENTS = (*RESOURCES, "Improvement")
TYPES = (*PERMANENTS, "Market", "Setback", "Overhead")
_PRINTED_COSTS = {"Crop": 1, "Animal": 1, "Improvement": 2}
_UNION = re.compile(r"&|(?:^| )(?:or|and) ", re.IGNORECASE)
_USED_BY = {
    "targets": ("Improvement", "Market", "Setback", "Overhead"),
    "points": ("Market", "Overhead"),
    "count": ("Improvement", "Setback"),
    "who": ("Market", "Overhead"),
}
_STEAL = "Move a match from an opponent's farm to yours, if it fits"
_DISCARD = "Each opponent discards that many cards, of their choice"
_RECOVER = "Take a match from the discards into your hand"
EFFECTS = Effects(
    Verb(Does.DRAW, "draw N", "Draw that many cards", most=20, does=effects.draw),
    Verb(Does.GAIN, "gain N", "Gain that many points", does=effects.gain),
    Verb(Does.STEAL, "steal TARGETS", _STEAL, among=PERMANENTS, does=effects.steal),
    Verb(Does.DISCARD, "discard N", _DISCARD, most=20, does=effects.discard),
    Verb(Does.RECOVER, "recover TARGETS", _RECOVER, among=TYPES, does=effects.recover),
    Verb(
        Does.PROTECT,
        "protect TARGETS",
        "Matches on this farm are safe from Setbacks and stealing",
        among=PERMANENTS,
        on=PERMANENTS,
        lasting=True,
    ),
    Trigger(EACH_TURN, "each turn", "At the start of its owner's turn", on=PERMANENTS),
)


class FarmCard(Card):
    extra_columns = ("who", "effect")
    type: Annotated[str, one_of(TYPES)] = column(description=", ".join(TYPES))
    cost: Whole | None = column(None, ge=0, le=1000, description="Points paid to play it")
    tags: Words = column((), description="What targets may call it, besides its name and type")
    targets: Words = column((), description="Tags, names or types that it pays, hits or houses")
    points: Whole | None = column(None, ge=0, le=1000, description="Paid or charged a match")
    count: Whole | None = column(None, ge=0, le=100, description="Slots added or cards destroyed")
    who: Annotated[str, one_of(("all", "me", "opponents"))] = column(
        "", description="Whom a Market pays or an Overhead charges: all (if empty), me or opponents"
    )
    effect: Annotated[str, EFFECTS] = column("", description="What else it does: draw 2; gain 1")

    @property
    def group(self) -> str:
        return self.type

    @property
    def price(self) -> int:
        return _PRINTED_COSTS.get(self.type, 0) if self.cost is None else self.cost

    @classmethod
    def problems(cls, rows: Sequence[Self], /) -> Iterable[str]:
        yield from super().problems(rows)
        matcher = Matcher(rows)
        for row in rows:
            yield from (f"{row.place}, column {problem}" for problem in row._problems(matcher))

    def _problems(self, matcher: "Matcher") -> Iterable[str]:
        for name, types in _USED_BY.items():
            harmless = (None, (), 0, "", "all", int(name == "count"))
            if self.type not in types and getattr(self, name) not in harmless:
                yield f"{name}: only these types use it: {', '.join(types)}. Leave it empty."
        is_aimless = bool(self.effect) and not self.targets
        if is_aimless and self.points:
            yield (
                "targets: a value is needed, or else its points pay nothing. For a flat sum, "
                "write the effect gain N."
            )
        if self.type in _USED_BY["points"] and self.points is None and not is_aimless:
            yield "points: a value is needed."
        if self.type == "Setback" and self.count == 0 and not is_aimless:
            yield "count: a Setback destroys at least 1 card."
        if self.type in _USED_BY["targets"] and not self.targets and not self.effect:
            yield "targets: a value is needed, or else an effect."
        for word in matcher.words(self):
            if not matcher.named(word) and not singulars(word) & {t.casefold() for t in PERMANENTS}:
                hint = nearest(word, matcher.labels)
                yield f"targets: {quoted(word)} matches no card or tag. {hint}"


class Matcher:
    """Looks up Permanents by name, tag or type, in the singular or the plural."""

    def __init__(self, rows: Iterable[FarmCard]) -> None:
        self.labels: set[str] = set()
        self._as_written: dict[str, list[FarmCard]] = {}
        self._as_singular: dict[str, list[FarmCard]] = {}
        for row in (row for row in rows if row.type in PERMANENTS):
            self.labels.update(row.labels)
            for label in row.labels:
                self._as_written.setdefault(label.casefold(), []).append(row)
                for form in singulars(label):
                    self._as_singular.setdefault(form, []).append(row)

    def named(self, word: str) -> list[FarmCard]:
        plural = [row for form in singulars(word) for row in self._as_written.get(form, [])]
        return plural + self._as_singular.get(word.casefold(), [])

    def words(self, card: FarmCard) -> list[str]:
        """Its targets, split at "&" and "or" unless that is part of a name."""
        words: list[str] = []
        for target in card.targets:
            words += [target] if self.named(target) else _UNION.split(target)
        return [word.strip() for word in words if word.strip()]

    def hit_by(self, card: FarmCard) -> list[FarmCard]:
        """The Permanents that a card targets, each once."""
        hit = {row.name: row for word in self.words(card) for row in self.named(word)}
        return [row for row in hit.values() if card.type != "Improvement" or row.type in RESOURCES]


@lru_cache(maxsize=1)
def matcher_of(cards: Cards) -> Matcher:
    return Matcher(cards.of(FarmCard))
