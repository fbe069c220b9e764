"""Turns the name of a strategy, whatever its kind, into an entrant."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from balance.engine.search import MAX_BUDGET
from balance.errors import BadInput
from balance.games import find_game
from balance.notation import MAX_NESTING
from balance.players import preferences
from balance.players.entrants import Entrant, declared_parameters, read_spec
from balance.players.finding import SEARCH, Catalogue, Circular, Listing
from balance.players.notebook import DEFINED
from balance.sources import Bundle, SourceFile, gather_file, read_toml


def enter(spec: str, catalogue: Catalogue, within: tuple[Path, ...] = ()) -> Entrant:
    """`within` is the chain of TOML files that led here; each may build on its own namesake."""
    label, name, given = read_spec(spec)
    if name in DEFINED:
        return Entrant(name, name, DEFINED[name], name).with_parameters(given, label)
    listing = catalogue.find(name, skip=within)
    if listing is SEARCH:
        return _searcher(given, label, catalogue, within)
    if listing.path.suffix != ".py":
        entrant = _from_toml(listing, catalogue, within)
    else:
        roots = [] if listing.shipped else catalogue.roots
        entrant = Entrant(name, name, gather_file(listing.path, roots), name)
        if not hasattr(entrant.bundle.load(), name):
            raise BadInput(f"{listing.path} does not define {name} when it is run.")
    return entrant.with_parameters(given, label)


def _searcher(
    given: Mapping[str, object], label: str, catalogue: Catalogue, within: tuple[Path, ...]
) -> Entrant:
    spec = given.get("rollout") or catalogue.default
    if not isinstance(spec, str) or read_spec(spec)[1] == SEARCH.name:
        raise BadInput("Strategy search: rollout must name a strategy other than search.")
    rollout = enter(spec, catalogue, within)
    plain = Entrant(SEARCH.name, SEARCH.name, rollout.bundle, SEARCH.name, rollout=rollout)
    entrant = plain.with_parameters(given, label)
    if not 1 <= int(entrant.parameters["budget"]) <= MAX_BUDGET:
        raise BadInput(
            f"Strategy search: budget counts simulations a move, from 1 to {MAX_BUDGET:,}."
        )
    return entrant


def _from_toml(listing: Listing, catalogue: Catalogue, within: tuple[Path, ...]) -> Entrant:
    place, document = str(listing.path), read_toml(listing.path)
    game = find_game(catalogue.game, catalogue.home).load()
    preferences.check_keys(document, place, game)
    if len(within) >= MAX_NESTING:
        raise BadInput(f"{place}: strategies may build on each other {MAX_NESTING} deep at most.")
    try:
        base = enter(document.get("base", catalogue.default), catalogue, (*within, listing.path))
        base = base.with_parameters(document.get("parameters", {}))
    except Circular:
        raise
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None
    if base.rollout:
        raise BadInput(f"{place}: search cannot be a base. Use search:rollout={listing.name}.")
    origin = base.bundle.files[0].module, base.function_name
    passed_on = declared_parameters(base.function)
    source = preferences.as_python(document, game, place, origin, base.parameters, passed_on)
    file = SourceFile(f"preferences_{len(base.bundle.files)}", place, source)
    bundle = Bundle((file, *base.bundle.files))
    return replace(
        base,
        label=listing.name,
        name=listing.name,
        bundle=bundle,
        function_name="preferences",
        changed=(),
    )
