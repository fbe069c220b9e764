"""Which figures are rates, by their names."""

import re

from balance.runs.manifest import GameInfo

_SHARES = re.compile(
    r"seat_\d+_win|win\..+|tie|unfinished|stalled|capped|halfway_leader_win"
    r"|luck\..+\.share|card\..+\.win_rate_when_played"
)
_GAPS_BETWEEN_SHARES = re.compile(
    r"first_player_advantage"
    r"|card\..+\.(dealt_lift|gift_lift|ban_loss|ban_loss_when_legal|removal|removal_tie)"
)


def is_share(name: str) -> bool:
    """Whether a figure cannot leave 0 to 1."""
    return bool(_SHARES.fullmatch(name))


def is_rate(name: str, game: GameInfo) -> bool:
    """Whether a figure is shown as a percentage. Unlike a share, it may be negative."""
    if name.startswith("card.") and (count := game.card_counts.get(name.rpartition(".")[2])):
        return count.is_rate
    return is_share(name) or bool(_GAPS_BETWEEN_SHARES.fullmatch(name))
