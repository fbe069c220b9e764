"""Is your tabletop game fair, and what should change if it is not?"""

from balance.players.decorator import strategy
from balance.version import __version__

__all__ = ["__version__", "strategy"]
