"""Who plays the blocks on one machine: this process and joblib's workers."""

import contextlib
import os
import re
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cached_property
from itertools import islice
from multiprocessing import Pipe, resource_tracker
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from balance.engine.routines import AbandonableThread, Notify, in_background, silent
from balance.errors import RunFailed
from balance.runs.blocks import Block
from balance.runs.cell_spec import CellSpec
from balance.runs.playing import Files, block_files, play_block, play_tables, ready_to_play
from balance.runs.steadiness import Unsteady

Job = tuple[CellSpec, Block]
Outcome = tuple[Block, Files | BaseException]
MOST_DEATHS = 3
_SECONDS_BEFORE_WORKERS = 0.4
_POLL_SECONDS = 0.1
_FEEDER_SECONDS = 0.5
_SAFE_PATH = "PYTHONSAFEPATH"
_STOPS = {
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
}
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Workers(Protocol):
    leaves_a_core: bool
    """Whether this machine can do other work without slowing the games."""

    def play(self, jobs: Iterator[Job]) -> Iterator[Outcome]:
        """Results as they finish. Jobs are drawn only as they are needed."""

    def close(self) -> None: ...


def _start_worker(lifeline: Any) -> None:
    """Leave stopping to the parent, and exit as soon as the parent is gone."""

    def exit_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    for each in _STOPS:
        signal.signal(each, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a strategy prints is no part of the answer.
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _usable_cores() -> int:
    """Rougher than joblib's count, which knows of quotas, but it spares a small run that import."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _warm_up(cell_spec: CellSpec) -> None:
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


class _Worker:
    """One process in an executor of its own, so that its death costs only its own block."""

    def __init__(self) -> None:
        self.deaths = 0
        self._executor: Any = None

    def start(self, cell_spec: CellSpec) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        theirs, self._lifeline = Pipe(duplex=False)
        with _current_folder_unsearched():
            with _stops_held():
                self._executor = ProcessPoolExecutor(
                    1, initializer=_start_worker, initargs=(theirs,), env=_ONE_THREAD
                )
                if os.name == "posix":
                    resource_tracker.ensure_running()
            # Starting those helpers lets Ctrl-C through again, so it is held afresh.
            with _stops_held():
                return self._call(_warm_up, cell_spec)

    def submit(self, job: Job) -> Future[Any]:
        return self._call(play_block, *job)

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

    def __init__(self, hands_over_tables: bool) -> None:
        """If it hands over tables, the next block is played while they are made into Parquet."""
        self.hands_over_tables = hands_over_tables
        self.thread: AbandonableThread | None = None

    def submit(self, job: Job) -> Future[Any]:
        work = play_tables if self.hands_over_tables else play_block
        future, self.thread = in_background(lambda: work(*job))
        return future

    def stop(self) -> None:
        if self.thread:
            self.thread.abandoned = True


class _Finished(NamedTuple):
    player: _Worker | _ThisProcess
    job: Job | None
    """None for a worker's start."""
    future: Future[Any]

    def outcome(self) -> Outcome:
        assert self.job
        cell_spec, block = self.job
        if error := self.future.exception():
            return block, error
        if isinstance(self.player, _ThisProcess) and self.player.hands_over_tables:
            return block, block_files(block, cell_spec.rotations, self.future.result())
        return block, self.future.result()


class LocalWorkers:
    """`jobs` processes in all: this one, and workers once there is enough to do."""

    def __init__(self, jobs: int | None, warn: Notify = silent) -> None:
        self._jobs, self._warn = jobs, warn
        self.leaves_a_core = jobs is not None and jobs < _usable_cores()
        self._everyone: list[_Worker | _ThisProcess] = [_ThisProcess(self.leaves_a_core)]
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

    def _track(self, player: _Worker | _ThisProcess, job: Job | None, future: Future[Any]) -> None:
        future.add_done_callback(lambda _: self._done.put(_Finished(player, job, future)))

    def play(self, jobs: Iterator[Job]) -> Iterator[Outcome]:
        # One job is always held ready, to show whether more hands would help.
        waiting = deque(islice(jobs, 1))
        in_play = 0
        played: _Finished | None = None
        while waiting or in_play or played:
            while waiting and self._idle:
                player, ready = self._idle.popleft(), waiting.popleft()
                self._track(player, ready, player.submit(ready))
                in_play += 1
                if not waiting:
                    waiting.extend(islice(jobs, 1))
            if played:
                # Only now, so that its player is at work again while the outcome is stored.
                yield played.outcome()
                played = None
                continue
            if waiting and self._jobs != 1 and self._seconds_played > _SECONDS_BEFORE_WORKERS:
                self._start_workers(waiting[0][0])
            if not (finished := self._next_finished()):
                continue
            player, job, future = finished
            if job:
                in_play -= 1
            if isinstance(player, _Worker):
                if isinstance(error := future.exception(), BrokenExecutor | Unsteady):
                    self._retire(player, error)
                    if job:
                        waiting.appendleft(job)
                    continue
                if job:
                    player.deaths = 0
            self._idle.append(player)
            played = finished if job else None

    def _start_workers(self, cell_spec: CellSpec) -> None:
        while self._unstarted:
            worker = self._unstarted.pop()
            self._track(worker, None, worker.start(cell_spec))

    def _next_finished(self) -> _Finished | None:
        began = time.monotonic()
        try:
            return self._done.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        finally:
            self._seconds_played += time.monotonic() - began

    def _retire(self, worker: _Worker, error: BaseException) -> None:
        """One that died is replaced. One with other rules is not, as the next would differ too."""
        worker.stop()
        if isinstance(error, Unsteady):
            self._warn(f"A worker was not used, and this run cannot be repeated, because {error}")
            return
        worker.deaths += 1
        if worker.deaths >= MOST_DEATHS:
            raise RunFailed(
                f"A worker process died {MOST_DEATHS} times running. {_cause_of(error)}"
            )
        self._unstarted.append(worker)

    def close(self) -> None:
        for player in self._everyone:
            player.stop()
