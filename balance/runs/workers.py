"""Who plays the blocks on one machine: this process and joblib's workers."""

import contextlib
import math
import os
import re
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cached_property
from itertools import islice
from multiprocessing import Pipe, resource_tracker
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from balance.engine.background import (
    TICK_SECONDS,
    cancelled_when,
    counting_games,
    in_background,
    stop_if_cancelled,
)
from balance.engine.function_pointers import Notify
from balance.errors import RunFailed
from balance.runs.cell_spec import CellSpec, compile_from_the_end
from balance.runs.determinism import NotDeterministic
from balance.runs.playing import play_block, play_here, ready_to_play
from balance.runs.storage.block_data import BlockData, Files
from balance.runs.storage.blocks import Block

Task = tuple[CellSpec, Block]
Outcome = tuple[Block, BlockData | BaseException]
Partial = Callable[[Block, int], None]
"""Hears how many games of an unfinished block are done, where that is known."""
MOST_DEATHS = 3
_SECONDS_BEFORE_WORKERS = 0.4
_MOST_TO_COMPILE = 4
_FEEDER_SECONDS = 0.5
_SLOW_SECONDS = 1.0
_WATCH_SECONDS = 0.5
_SAFE_PATH = "PYTHONSAFEPATH"
_STOPS = {
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
}
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def unheard(_block: Block, _games: int) -> None:
    """A `Partial` that nobody listens to."""


class Workers(Protocol):
    leaves_a_core: bool
    """Whether this machine can do other work without slowing the games."""
    is_spoilt: bool
    """Whether some had to be let go, so that another run should start with new ones."""

    def play(
        self, tasks: Iterator[Task], warn: Notify, tell: Partial = unheard
    ) -> Generator[Outcome, None, None]:
        """Results as they finish. Tasks are drawn only as they are needed.

        Closing it early stops the tasks in hand, and none of their results reaches a later call.
        """

    def help_compile(self, cell_spec: CellSpec) -> None:
        """This process is compiling a cell, and other cores could share the work."""

    def close(self) -> None: ...


_last_cancelled = 0
"""In a worker process: the number of the latest run that its parent has given up."""


def _play_for(run: int, task: Task) -> Files:
    with cancelled_when(lambda: run <= _last_cancelled):
        return play_block(*task)


def _start_worker(lifeline: Any) -> None:
    """Leave stopping to the parent, and exit as soon as the parent is gone."""

    def listen_to_parent() -> None:
        global _last_cancelled
        with contextlib.suppress(EOFError, OSError):
            while True:
                _last_cancelled = lifeline.recv()
        os._exit(1)

    for each in _STOPS:
        signal.signal(each, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a strategy prints is no part of the answer.
    threading.Thread(target=listen_to_parent, daemon=True).start()


def _usable_cores() -> int:
    """Rougher than joblib's count, which knows of quotas, but it spares a small run that import."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _warm_up(cell_spec: CellSpec) -> None:
    ready_to_play(cell_spec)


def _help_compile(cell_spec: CellSpec) -> None:
    compile_from_the_end(cell_spec)
    ready_to_play(cell_spec)


@contextlib.contextmanager
def _stops_held() -> Iterator[None]:
    """A new process inherits the mask, so no signal to stop catches it while it is importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def _stops_put_off() -> Iterator[None]:
    """A mask is one thread's, and Python would act here on a signal that any other thread took."""
    is_main = threading.current_thread() is threading.main_thread()
    heard: list[int] = []
    handlers = {
        each: signal.signal(each, lambda number, _: heard.append(number))
        for each in _STOPS
        if is_main and callable(signal.getsignal(each))
    }
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if heard:
            signal.raise_signal(heard[0])


@contextlib.contextmanager
def _current_folder_unsearched() -> Iterator[None]:
    """Else a new Python would import a designer's random.py in place of its own."""
    was_set = _SAFE_PATH in os.environ
    os.environ.setdefault(_SAFE_PATH, "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ[_SAFE_PATH]


def _cause_of(death: BaseException | None) -> str:
    ended = re.search(r"exit codes of the workers are \{(.+?)\}", str(death))
    if ended and "SIGKILL" not in ended[1]:
        return f"It last ended with {ended[1]}. --jobs 1 plays without workers."
    return "The machine may be short of memory: try fewer --jobs."


def _watch_for_death(executor: Any) -> None:
    """If a worker is killed halfway through an answer, joblib would wait for the rest for ever.

    That is because this process holds the sending end of the pipe too. Closing it ends the wait.
    """
    reader, processes = executor._executor_manager_thread, executor._processes
    sending_end, shutting_down = executor._result_queue._writer, executor._shutdown_lock

    def watch() -> None:
        while reader.is_alive():
            has_died = any(process.exitcode for process in list(processes.values()))
            reader.join(_WATCH_SECONDS)
            if has_died and processes:  # Else joblib has noticed, and taken it off the list.
                with shutting_down:  # The reader wakes at once, and must not close it as well.
                    sending_end.close()

    threading.Thread(target=watch, daemon=True).start()


class _Worker:
    """One process in an executor of its own, so that its death costs only its own block."""

    def __init__(self) -> None:
        self.deaths = 0
        self._executor: Any = None

    def start(self, first_job: Callable[[CellSpec], None], cell_spec: CellSpec) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        theirs, self._lifeline = Pipe(duplex=False)
        with _stops_put_off(), _current_folder_unsearched():
            with _stops_held():
                self._executor = ProcessPoolExecutor(
                    1, initializer=_start_worker, initargs=(theirs,), env=_ONE_THREAD
                )
                if os.name == "posix":
                    resource_tracker.ensure_running()
            # Starting those helpers lets Ctrl-C through again, so it is held afresh.
            with _stops_held():
                warming_up = self._call(first_job, cell_spec)
                _watch_for_death(self._executor)
        return warming_up

    def submit(self, run: int, task: Task) -> Future[Any]:
        return self._call(_play_for, run, task)

    def cancel(self, run: int) -> None:
        if self._executor:
            with contextlib.suppress(OSError):
                self._lifeline.send(run)

    def _call(self, *call: object) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(*call)
        except BrokenExecutor as death:
            future = Future()
            future.set_exception(death)
        return future

    def stop(self) -> None:
        if self._executor:
            # One that is still importing does not watch its lifeline yet, so it is killed.
            feeder = getattr(getattr(self._executor, "_call_queue", None), "_thread", None)
            self._executor.shutdown(wait=True, kill_workers=True)
            if feeder:
                # It frees the queue's semaphores as it ends. Cut off, it sets off a leak warning.
                feeder.join(_FEEDER_SECONDS)
            self._lifeline.close()
            self._executor = None


class _ThisProcess:
    """This process as a player. It covers small runs alone, and the wait for workers."""

    def __init__(self) -> None:
        self._last_cancelled = 0
        self._in_hand: tuple[int, Block, float] | None = None
        """The run, the block, and when it was begun."""
        self._games_done = 0

    def _count(self, games: int) -> None:
        self._games_done += games

    def tell_of(self, run: int, tell: Partial) -> None:
        if self._in_hand:
            own_run, block, began = self._in_hand
            if own_run == run and self._games_done and time.monotonic() - began > _SLOW_SECONDS:
                tell(block, self._games_done)

    def submit(self, run: int, task: Task) -> Future[Any]:
        self._in_hand, self._games_done = (run, task[1], time.monotonic()), 0
        with cancelled_when(lambda: run <= self._last_cancelled), counting_games(self._count):
            return in_background(lambda: play_here(*task))[0]

    def cancel(self, run: int) -> None:
        self._last_cancelled = run

    def stop(self) -> None:
        """It has no process to end."""


class _Finished(NamedTuple):
    player: _Worker | _ThisProcess
    run: int
    task: Task | None
    """None for a worker's start."""
    future: Future[Any]

    def outcome(self) -> Outcome:
        assert self.task
        block = self.task[1]
        if error := self.future.exception():
            return block, error
        data = self.future.result()
        return block, data if isinstance(data, BlockData) else BlockData.of_files(data)


class LocalWorkers:
    """`jobs` processes in all: this one, and workers once there is enough to do."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs, self._run, self.is_spoilt = jobs, 0, False
        self.leaves_a_core = jobs is not None and jobs < _usable_cores()
        self._here = _ThisProcess()
        self._everyone: list[_Worker | _ThisProcess] = [self._here]
        self._idle = deque(self._everyone)
        self._done: SimpleQueue[_Finished] = SimpleQueue()
        self._seconds_played = 0.0

    @cached_property
    def _unstarted(self) -> list[_Worker]:
        """Made when first wanted, so that a small run never imports joblib."""
        from joblib import cpu_count

        workers = [_Worker() for _ in range((self._jobs or cpu_count()) - 1)]
        self._everyone += workers
        return workers

    def _track(
        self, player: _Worker | _ThisProcess, task: Task | None, future: Future[Any]
    ) -> None:
        finished = _Finished(player, self._run, task, future)
        future.add_done_callback(lambda _: self._done.put(finished))

    def play(
        self, tasks: Iterator[Task], warn: Notify, tell: Partial = unheard
    ) -> Generator[Outcome, None, None]:
        self._run += 1
        try:
            yield from self._play(tasks, warn, tell)
        except BaseException:
            self._give_up()
            raise

    def _give_up(self) -> None:
        for player in self._everyone:
            player.cancel(self._run)

    def _play(self, tasks: Iterator[Task], warn: Notify, tell: Partial) -> Iterator[Outcome]:
        # One task is always held ready, to show whether more hands would help.
        waiting = deque(islice(tasks, 1))
        in_play = 0
        played: _Finished | None = None
        while waiting or in_play or played:
            stop_if_cancelled()
            while waiting and self._idle:
                player, ready = self._idle.popleft(), waiting.popleft()
                self._track(player, ready, player.submit(self._run, ready))
                in_play += 1
                if not waiting:
                    waiting.extend(islice(tasks, 1))
            if played:
                # Only now, so that its player is at work again while the outcome is stored.
                yield played.outcome()
                played = None
                continue
            if waiting and self._jobs != 1 and self._seconds_played > _SECONDS_BEFORE_WORKERS:
                self._start_workers(_warm_up, waiting[0][0])
            if not (finished := self._next_finished()):
                if self._here not in self._idle:
                    self._here.tell_of(self._run, tell)
                continue
            task = finished.task if finished.run == self._run else None
            in_play -= task is not None
            if self._goes_on(finished, warn):
                self._idle.append(finished.player)
                played = finished if task else None
            elif task:
                waiting.appendleft(task)

    def help_compile(self, cell_spec: CellSpec) -> None:
        if self._jobs != 1 and _usable_cores() > 1:
            self._start_workers(_help_compile, cell_spec, _MOST_TO_COMPILE)

    def _start_workers(
        self, first_job: Callable[[CellSpec], None], cell_spec: CellSpec, most: float = math.inf
    ) -> None:
        while self._unstarted and len(self._everyone) - len(self._unstarted) < most:
            worker = self._unstarted.pop()
            self._track(worker, None, worker.start(first_job, cell_spec))

    def _next_finished(self) -> _Finished | None:
        began = time.monotonic()
        try:
            return self._done.get(timeout=TICK_SECONDS)
        except Empty:
            return None
        finally:
            self._seconds_played += time.monotonic() - began

    def _goes_on(self, finished: _Finished, warn: Notify) -> bool:
        """One that died is replaced. One with other rules is not, as the next would differ too."""
        worker, error = finished.player, finished.future.exception()
        if not isinstance(worker, _Worker):
            return True
        if isinstance(error, NotDeterministic) and finished.run == self._run:
            worker.stop()
            warn(f"A worker was not used, and this run cannot be repeated, because {error}")
            self.is_spoilt = True
            return False
        if not isinstance(error, BrokenExecutor):
            worker.deaths = 0 if finished.task else worker.deaths
            return True
        worker.stop()
        worker.deaths += 1
        if worker.deaths >= MOST_DEATHS:
            raise RunFailed(
                f"A worker process died {MOST_DEATHS} times running. {_cause_of(error)}"
            )
        self._unstarted.append(worker)
        return False

    def close(self) -> None:
        self._give_up()
        for player in self._everyone:
            player.stop()
