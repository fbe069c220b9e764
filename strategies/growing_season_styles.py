"""Styles of Growing Season that a designer would ask about. Each is the expert with a bias."""

from growing_season_expert import expert

from balance import strategy
from balance.games.growing_season import Move, View


@strategy(game="growing-season")
def miner(view: View, move: Move, spare: float = 4.0) -> float:
    """Mines unless a watering pays well, and favours the Dog/Cat and Equipment."""
    return expert(view, move, spare=spare)


@strategy(game="growing-season")
def quick_crops(view: View, move: Move, haste: float = 1.0) -> float:
    """Plants the crops that ripen soonest."""
    return expert(view, move, haste=haste)


@strategy(game="growing-season")
def tool_buyer(view: View, move: Move, tooling: float = 5.0) -> float:
    """Buys nearly every tool that improves the deck, ahead of crops and the board."""
    return expert(view, move, tooling=tooling)


@strategy(game="growing-season")
def rancher(view: View, move: Move, herding: float = 5.0) -> float:
    """Takes animals and Quality Fodder before any other upgrade."""
    return expert(view, move, herding=herding)


@strategy(game="growing-season")
def cautious_fisher(view: View, move: Move, caution: float = 10.0) -> float:
    """Casts again only when the catch is all but safe."""
    return expert(view, move, caution=caution)


@strategy(game="growing-season")
def bold_fisher(view: View, move: Move, caution: float = 0.0) -> float:
    """Casts again while any fish left could be caught."""
    return expert(view, move, caution=caution)
