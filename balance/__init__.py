"""Is your tabletop game fair, and what should change if it is not?"""

import importlib
from typing import TYPE_CHECKING, Any

from balance.errors import BadInput, Cancelled, RunFailed
from balance.players.decorator import strategy
from balance.version import __version__

if TYPE_CHECKING:
    from balance.api import (
        cards,
        check,
        compare,
        learn,
        load,
        rebalance,
        review,
        suggest,
        sweep,
        tournament,
        tune,
    )
    from balance.stepping.position import Position, start
    from balance.testing import assert_balanced
    from balance.warm import Runner

__all__ = [
    "BadInput",
    "Cancelled",
    "Position",
    "RunFailed",
    "Runner",
    "__version__",
    "assert_balanced",
    "cards",
    "check",
    "compare",
    "learn",
    "load",
    "rebalance",
    "review",
    "start",
    "strategy",
    "suggest",
    "sweep",
    "tournament",
    "tune",
]
_MODULES = {
    "Position": "stepping.position",
    "Runner": "warm",
    "assert_balanced": "testing",
    "start": "stepping.position",
}


def __getattr__(name: str) -> Any:
    """The numerical libraries take seconds to import, so they wait until they are needed."""
    if name not in __all__:
        raise AttributeError(f"module 'balance' has no attribute {name!r}")
    module = _MODULES.get(name, "api")
    return getattr(importlib.import_module(f"balance.{module}"), name)
