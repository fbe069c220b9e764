"""Keeping what a study has found, when it is stopped or fails before its end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from balance.engine.background import to_the_end
from balance.errors import BalanceError, Cancelled, Interrupted, RunFailed


@contextmanager
def on_stop(keep: Callable[[], str], *, or_failure: bool = True) -> Iterator[None]:
    """`keep` saves what it can, and returns a sentence that says what that was, or ""."""
    try:
        yield
    except (KeyboardInterrupt, Cancelled, RunFailed) as stop:
        if isinstance(stop, RunFailed) and not or_failure:
            raise
        try:
            with to_the_end():
                outcome = keep()
        except BalanceError as failure:
            outcome = f"What it had found could not be kept: {failure}"
        if not outcome:
            raise
        cause = getattr(stop, "message", str(stop)) or "Interrupted."
        kinds = (Interrupted, KeyboardInterrupt), (Cancelled, Cancelled), (RunFailed, RunFailed)
        kind = next(kind for kind, like in kinds if isinstance(stop, like))
        raise kind(cause + ("\n" if "\n" in cause else " ") + outcome) from None
