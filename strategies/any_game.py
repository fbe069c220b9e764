"""Strategies that play every game, a designer's own included."""

from typing import Any

from balance import strategy


@strategy
def random(view: Any, move: Any) -> float:
    """Picks uniformly among the legal moves."""
    return 0.0
