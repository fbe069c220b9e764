"""Work on other threads, so that Ctrl-C is heard, and how such work is cancelled."""

import contextvars
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from balance.errors import Cancelled

TICK_SECONDS = 0.05
T = TypeVar("T")
_reasons_to_stop = contextvars.ContextVar[tuple[Callable[[], bool], ...]]("stops", default=())
games_counter = contextvars.ContextVar[Callable[[int], None]]("games", default=lambda _: None)


@contextmanager
def cancelled_when(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Holds for all the work begun inside, on whichever thread."""
    before = _reasons_to_stop.set((*_reasons_to_stop.get(), is_cancelled))
    try:
        yield
    finally:
        _reasons_to_stop.reset(before)


@contextmanager
def to_the_end() -> Iterator[None]:
    """For the work of keeping results, which must go on though the run was cancelled."""
    before = _reasons_to_stop.set(())
    try:
        yield
    finally:
        _reasons_to_stop.reset(before)


@contextmanager
def counting_games(count: Callable[[int], None]) -> Iterator[None]:
    """`count` hears of the games that the work begun inside finishes, every moment or so."""
    before = games_counter.set(count)
    try:
        yield
    finally:
        games_counter.reset(before)


def stop_if_cancelled() -> None:
    if any(is_cancelled() for is_cancelled in _reasons_to_stop.get()):
        raise Cancelled("Cancelled.")


def in_background(work: Callable[[], T]) -> tuple[Future[T], threading.Thread]:
    """Starts `work` on a thread that neither blocks Ctrl-C nor keeps the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    thread = threading.Thread(target=context.run, args=(run,), name="play", daemon=True)
    thread.start()
    return future, thread


def ticks_until(future: Future[T]) -> Iterator[None]:
    # Polars' signal handler resumes a wait that has no time limit, and Ctrl-C would go unheard.
    while not wait([future], TICK_SECONDS).done:
        stop_if_cancelled()
        yield


def result_of(future: Future[T]) -> T:
    for _ in ticks_until(future):
        pass
    return future.result()
