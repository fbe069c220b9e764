"""A strategy that `balance learn` made: a network on top of a scripted base."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any, cast

from balance.engine.function_pointers import FunctionPointer, Notify, silent
from balance.engine.simulator import Player, Simulator
from balance.errors import BadInput, quoted
from balance.files import read_bytes
from balance.games import GameSource
from balance.importers.sheets.cards import Cards
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.players.finding import TAUGHT
from balance.players.learned.feature_code import chooser_for
from balance.players.learned.features import Features, offers_of
from balance.players.learned.seating import Network, seat_network
from balance.players.learned.staleness import differences
from balance.players.learned.weights import MAX_WEIGHTS_BYTES, Weights, read_weights
from balance.players.script import Script
from balance.players.scripted.strategy import Scripted, warn_if_slow
from balance.players.strategies import MISTAKES, Strategy, Value
from balance.text import inert, listed


def learned(view: Any, move: Any) -> float:
    """Declares that it has no parameter but `mistakes`."""
    raise TypeError("a learned strategy rates moves with its network, so no other can call it")


@lru_cache(maxsize=16)
def network_pointer(
    game: Game, features: Features, compiled: bool, notify: Notify
) -> FunctionPointer:
    return FunctionPointer(
        chooser_for(game, features), f"a learned player of {game.title}", compiled, notify
    )


@dataclass(frozen=True, kw_only=True)
class Learned(Strategy):
    base: Scripted
    content: bytes = field(repr=False)
    """Of its file of weights."""
    file: tuple[str, str]
    """The name and the text of its TOML file."""
    weights_file: str = field(default="", compare=False)
    overruler: Scripted | None = None
    """Rates moves by the `[[rule]]`s that outrank the network."""
    usual_mistakes: float = 0.0

    @property
    def defaults(self) -> dict[str, Value]:
        return {MISTAKES: self.usual_mistakes}

    @property
    def weights(self) -> Weights:
        return read_weights(self.content)

    @property
    def is_untaught(self) -> bool:
        return not self.weights.header.setups[-1].rules and self.file == (TAUGHT, "")

    @property
    def function(self) -> FunctionType:
        return cast(FunctionType, learned)

    @property
    def script(self) -> Script:
        return self.base.script

    @property
    def scripts(self) -> tuple[Script, ...]:
        return (self.script, self.overruler.script) if self.overruler else (self.script,)

    @property
    def sources(self) -> dict[str, str]:
        texts = {name: text for each in self.scripts for name, text in each.sources.items()}
        return texts | {inert(self.file[0]): self.file[1]}

    @cached_property
    def digest(self) -> str:
        parts = [self.weights.digest, self.base.changed, *(s.bundle.digest for s in self.scripts)]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def changes_in(self, source: GameSource, setup: Setup[Any]) -> list[str]:
        """Phrases for what it has not learned of this table."""
        header = self.weights.header
        found = [*differences(header, source, setup)]
        if header.uses_base and not self.script.is_shipped and header.base_hash != self.base.digest:
            found.append(f"its base, {self.base.name}, has been edited")
        if new := [name for name in offers_of(source.load()) if name not in header.offers]:
            found.append(f"it does not see {listed(new)}")
        return found

    def caveats(self, source: GameSource, setup: Setup[Any]) -> Iterator[str]:
        if changes := self.changes_in(source, setup):
            yield (
                f"Strategy {self.name} plays as it is stored, and is out of date: "
                f"{'; '.join(changes)}. It may misjudge the change. `review` and `cards` let it "
                f"catch up first. So does balance learn --strategy {self.name}, given the same "
                "game, cards and settings."
            )

    def require_current(self, game: Game) -> None:
        each = self.weights.header.features.each
        if missing := [*dict.fromkeys(name for one in each for name in one.missing_from(game))]:
            raise BadInput(
                f"{self.weights_file} was learned with another view of {game.title}: "
                f"{listed(missing)} has since gone or changed. To go on from what it "
                f"knows, run balance learn --game {game.name} --strategy {self.name}"
            )

    def player(
        self,
        simulator: Simulator,
        *,
        cards: Cards | None = None,
        compiled: bool = True,
        notify: Notify = silent,
        warn: Notify = silent,
    ) -> Player:
        weights, game = self.weights, simulator.game
        self.require_current(game)
        if self.is_untaught:
            raise BadInput(
                f"Only a command that plays many games can teach {self.name}. For a player to "
                f"keep, run balance learn --game {game.name}"
            )
        base, overruler = (
            each.player(simulator, compiled=compiled, notify=notify, warn=warn) if each else None
            for each in (self.base if weights.header.uses_base else None, self.overruler)
        )
        pointer = network_pointer(game, weights.header.features, compiled, notify)
        warn_if_slow(pointer, f"Strategy {self.name}", warn)
        network = Network.of(weights, game.read_cards() if cards is None else cards)
        player = seat_network(pointer, network, base, overruler=overruler)
        player.record.mistakes = float(self.parameters[MISTAKES])
        return player


def checked_weights(path: Path, game: str, base: Strategy) -> bytes:
    """The content of a file of weights, if it is whole and fits this game and base."""
    content = read_bytes(path, MAX_WEIGHTS_BYTES)
    try:
        header = read_weights(content).header
    except BadInput as problem:
        raise BadInput(f"{path} cannot be used: {problem}.") from None
    if header.game != game:
        raise BadInput(f"{path} holds weights for {quoted(header.game)}, not {game}.")
    if header.base != base.name:
        raise BadInput(f"{path} was learned with the base {quoted(header.base)}, not {base.name}.")
    return content
