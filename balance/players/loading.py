"""Turns the name of a strategy, whatever its kind, into a `Strategy`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.errors import BadInput, quoted
from balance.games import find_game
from balance.kit.game import Game
from balance.notation import MAX_NESTING
from balance.players.finding import SEARCH, TAUGHT, Catalogue, Circular, StrategyFile
from balance.players.learned.strategy import Learned, checked_weights
from balance.players.learned.weights import untaught_weights
from balance.players.notebook import DEFINED
from balance.players.script import Script
from balance.players.scripted import preferences
from balance.players.scripted.strategy import Scripted
from balance.players.search.strategy import Search
from balance.players.search.tree import MAX_BUDGET
from balance.players.strategies import MISTAKES, Strategy, declared_parameters, read_spec
from balance.sources import Bundle, SourceFile, gather_file, read_source, read_toml


def load_strategy(spec: str, catalogue: Catalogue, within: tuple[Path, ...] = ()) -> Strategy:
    """`within` is the chain of TOML files that led here; each may build on its own namesake."""
    label, name, given = read_spec(spec)
    if name in DEFINED:
        return _scripted(name, DEFINED[name]).with_parameters(given, label)
    if name == TAUGHT and not within and all(each.name != name for each in catalogue.files):
        return _pupil(catalogue).with_parameters(given, label)
    found = catalogue.find(name, skip=within)
    if found is SEARCH:
        return _searcher(given, label, catalogue, within)
    if found.path.suffix != ".py":
        strategy = _from_toml(found, catalogue, within)
    else:
        roots = [] if found.shipped else catalogue.roots
        strategy = _scripted(name, gather_file(found.path, roots))
        if not hasattr(strategy.source.bundle.load(), name):
            raise BadInput(f"{found.path} does not define {name} when it is run.")
    return strategy.with_parameters(given, label)


def _scripted(name: str, bundle: Bundle, function_name: str = "") -> Scripted:
    return Scripted(label=name, name=name, source=Script(bundle, function_name or name))


def _pupil(catalogue: Catalogue) -> Learned:
    """On top of the game's usual strategy, if that is a plain one."""
    base = load_strategy(catalogue.default, catalogue)
    if not isinstance(base, Scripted) or base.parameters[MISTAKES]:
        base = load_strategy("random", Catalogue(catalogue.game, shipped_only=True))
    assert isinstance(base, Scripted)
    content = untaught_weights(catalogue.game, base.name, base.digest).to_bytes()
    return Learned(label=TAUGHT, name=TAUGHT, base=base, content=content, file=(TAUGHT, ""))


def _searcher(
    given: Mapping[str, object], label: str, catalogue: Catalogue, within: tuple[Path, ...]
) -> Strategy:
    spec = given.get("rollout") or catalogue.default
    names_another = isinstance(spec, str) and read_spec(spec)[1] != SEARCH.name
    rollout = load_strategy(str(spec), catalogue, within) if names_another else None
    if rollout is None or rollout.plays_games_out:
        raise BadInput("Strategy search: rollout must name a strategy other than search.")
    plain = Search(label=SEARCH.name, name=SEARCH.name, rollout=rollout)
    strategy = plain.with_parameters(given, label)
    if not 1 <= int(strategy.parameters["budget"]) <= MAX_BUDGET:
        raise BadInput(
            f"Strategy search: budget counts simulations a move, from 1 to {MAX_BUDGET:,}."
        )
    return strategy


def _from_toml(found: StrategyFile, catalogue: Catalogue, within: tuple[Path, ...]) -> Strategy:
    place, document = str(found.path), read_toml(found.path)
    if found.shipped:  # Its base is the shipped one, whatever a designer has given that name.
        catalogue = Catalogue(catalogue.game, catalogue.home, shipped_only=True)
    game = find_game(catalogue.game, catalogue.home).load()
    preferences.check_keys(document, place, game)
    if len(within) >= MAX_NESTING:
        raise BadInput(f"{place}: strategies may build on each other {MAX_NESTING} deep at most.")
    try:
        base = load_strategy(
            document.get("base", catalogue.default), catalogue, (*within, found.path)
        )
        if "weights" in document:
            base = _learned(found.path, document["weights"], base, game)
        base = base.with_parameters(document.get("parameters", {}))
    except Circular:
        raise
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None
    if base.plays_games_out:
        raise BadInput(f"{place}: search cannot be a base. Use search:rollout={found.name}.")
    if isinstance(base, Scripted):
        return _with_preferences(found, document, game, base)
    return _learned_with_preferences(found, document, game, base)


def _with_preferences(
    found: StrategyFile, document: Mapping[str, Any], game: Game, base: Scripted
) -> Scripted:
    place, files = str(found.path), base.source.bundle.files
    origin = files[0].module, base.source.function_name
    passed_on = declared_parameters(base.source.load())
    source = preferences.as_python(document, game, place, origin, base.parameters, passed_on)
    file = SourceFile(f"preferences_{len(files)}", place, source)
    return _scripted(found.name, Bundle((file, *files)), "preferences")


def _learned(path: Path, weights: str, base: Strategy, game: Game) -> Learned:
    if not isinstance(base, Scripted):
        raise BadInput(f"weights need a scripted base, and {base.name} is not one.")
    if base.parameters[MISTAKES]:
        raise BadInput("the base only rates moves, so put its mistakes under [parameters].")
    if Path(weights).name != weights:
        raise BadInput(f"weights {quoted(weights)} must name a file in the same folder.")
    content = checked_weights(path.parent / weights, game.name, base)
    file = path.name, read_source(path)
    name, place = path.stem, str(path.parent / weights)
    return Learned(label=name, name=name, base=base, content=content, file=file, weights_file=place)


def _learned_with_preferences(
    found: StrategyFile, document: Mapping[str, Any], game: Game, base: Strategy
) -> Learned:
    """The rules rate moves by themselves, and the network settles what they leave tied."""
    assert isinstance(base, Learned)
    overruler = base.overruler
    if document.get("rule"):
        indifferent = load_strategy("random", Catalogue(game.name, shipped_only=True))
        assert isinstance(indifferent, Scripted)
        overruler = _with_preferences(found, document, game, overruler or indifferent)
    return replace(
        base,
        label=found.name,
        name=found.name,
        changed=(),
        usual_mistakes=float(base.parameters[MISTAKES]),
        overruler=overruler,
        file=(found.path.name, read_source(found.path)),
    )
