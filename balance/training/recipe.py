"""How each round of practice is run. Most of it depends on how many choices a game has."""

import math
from dataclasses import dataclass

_RATE, _FOR_MARGIN, _MANY_CHOICES = 5e-3, 0.5, 40
_ENTROPY_BONUS, _BONUS_A_GAME, _MOST_BONUS = 0.1, 0.6, 0.15
_FEW_CHOICES, _BONUS_A_BLUFFING_GAME = 4, 0.25
_EARLY_GAMES, _LEAST_OF_BONUS, _LEAST_OF_RATE = 20_000, 0.15, 0.1
_MOST_FORGOTTEN, _LEAST_FORGOTTEN, _GAMES_A_CHOICE = 0.05, 0.01, 700
_DAMPING, _ODD_GAMES, _MOST_ODD_GAMES = 3, 3, 0.6


@dataclass(frozen=True)
class Recipe:
    choices: float
    """Of one seat in one game."""
    most_choices: float
    """In any round so far, since a player may first learn to end its games early."""
    has_secrets: bool
    at_once: bool
    """Whether players choose at the same time."""
    plays_itself: bool
    games: int
    """All that it has learned from."""
    done: float
    """The share of the stage that has gone."""
    pace: float

    @property
    def _may_bluff(self) -> bool:
        return self.has_secrets and self.plays_itself

    @property
    def _depth(self) -> float:
        """From 0, where a seat makes one choice, to 1 where it makes two or more."""
        return min(self.most_choices - 1, 1)

    @property
    def _fading(self) -> float:
        return min(_EARLY_GAMES / max(self.games, 1), 1)

    @property
    def rate(self) -> float:
        """Over a few choices made at once, large steps would swing the odds too far to average."""
        shortness = max(1 - self.choices / _FEW_CHOICES, 0) * self.at_once * self.plays_itself
        return _RATE * (1 - self.done / 2) * max(math.pow(self._fading, shortness), _LEAST_OF_RATE)

    @property
    def for_margin(self) -> float:
        """With few choices, a win says enough about each, so the credit for a margin ends soon."""
        return _FOR_MARGIN * max(1 - self.done / min(self.choices / _MANY_CHOICES, 1), 0)

    @property
    def memory(self) -> float:
        """Forecasts are steadier than results. Secrets skew them, so it leans on them ever less."""
        early = math.sqrt(_GAMES_A_CHOICE * self.choices / self.games)
        share = min(early, 1) if self.has_secrets else 1
        return 1 - max(_MOST_FORGOTTEN * share, _LEAST_FORGOTTEN)

    @property
    def entropy_bonus(self) -> float:
        """Each of many choices matters less, and so gets less."""
        bonus = _ENTROPY_BONUS / math.sqrt(self.choices)
        if self._may_bluff:
            # It draws the odds of a bluff towards even ones, so it fades as they are pinned down.
            bonus *= max(math.pow(self._fading, 0.5 / math.sqrt(self.choices)), _LEAST_OF_BONUS)
            # It learns a rare line of play only while it still strays there, as a rival will.
            bonus = max(bonus, self._depth * _BONUS_A_BLUFFING_GAME / max(self.choices, 2))
        else:
            bonus = max(bonus, min(_BONUS_A_GAME / self.choices, _MOST_BONUS))
        return bonus * (1 - self.done / 2) * math.sqrt(self.pace)

    @property
    def subsidy_scale(self) -> float:
        """Among many choices, a subsidy of full size would outweigh all that a move is worth."""
        scale = min(_FEW_CHOICES / self.choices, 1)
        # One choice has no line of moves to find, and a subsidy would only wreck its bluffs.
        return scale * self._depth if self._may_bluff else scale

    @property
    def damping(self) -> float:
        """Against going round in circles. It slows all learning, so many choices get little."""
        return _DAMPING / self.choices if self._may_bluff else 0.0

    @property
    def odd_games(self) -> float:
        """The share with slips. Where there are secrets, those would be taken for bluffs."""
        is_safe = self.plays_itself and not self.has_secrets
        return min(_ODD_GAMES / self.choices, _MOST_ODD_GAMES) if is_safe else 0.0
