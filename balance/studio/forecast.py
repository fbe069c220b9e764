"""How far a study has come, and how long it has left."""

_NEARLY, _GRACE_SECONDS = 0.99, 3


class Forecast:
    def __init__(self, seconds: float) -> None:
        self._length, self._games, self._done = seconds, 0, 0
        self._worked = self._foreseen_at = self._share = 0.0

    def tick(self, seconds: float) -> None:
        """Of work. Compiling is extra, and does not count."""
        self._worked += seconds

    def foresee(self, seconds: float, games: int) -> None:
        self._length, self._games, self._done, self._foreseen_at = seconds, games, 0, self._worked

    def advance(self, games: int) -> None:
        self._done += games

    @property
    def seconds_left(self) -> float:
        """Of a budget of games, the more that is spent, the more its own pace counts."""
        since = self._worked - self._foreseen_at
        if not self._games:
            return max(self._length - since, 1)
        rest = 1 - min(self._done / self._games, _NEARLY)
        return max(rest * (rest * self._length + since), 1)

    @property
    def is_overdue(self) -> bool:
        """Whether its time and its games are both spent, so that nothing says what is left."""
        is_spent = self._done >= _NEARLY * self._games
        return is_spent and self._worked > self._foreseen_at + self._length + _GRACE_SECONDS

    @property
    def share(self) -> float:
        """It never goes back."""
        now = self._worked / (self._worked + self.seconds_left)
        self._share = min(max(self._share, now), _NEARLY)
        return self._share
