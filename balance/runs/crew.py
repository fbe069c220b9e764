"""Who plays the blocks: this process and joblib's workers, or a Dask cluster."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import Pipe
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from balance.engine.host import AbandonableThread
from balance.errors import RunFailed
from balance.runs.blocks import Block
from balance.runs.playing import play_block
from balance.runs.recipe import Recipe, sitting_for

Job = tuple[Recipe, Block]
Files = dict[str, bytes]
MOST_DEATHS = 3
_SECONDS_BEFORE_HIRING = 0.4
_POLL_SECONDS = 0.1
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Crew(Protocol):
    def play(
        self, next_job: Callable[[], Job | None]
    ) -> Iterator[tuple[Block, Files | BaseException]]:
        """Results as they finish, until nothing is in play and `next_job` has nothing more."""

    def close(self) -> None: ...


def _start_worker(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as the parent is gone."""

    def exit_with_parent() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a strategy prints is no part of the answer.
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _warm_up(recipe: Recipe) -> None:
    sitting_for(recipe)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new process inherits the mask, so Ctrl-C cannot catch it while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker:
    """One process in an executor of its own, so that its death costs only its own block."""

    def __init__(self) -> None:
        self.deaths = 0
        self.executor: Any = None

    def start(self, recipe: Recipe) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        theirs, self._lifeline = Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(
            1, initializer=_start_worker, initargs=(theirs,), env=_ONE_THREAD
        )
        with _interrupts_held():
            return self.executor.submit(_warm_up, recipe)  # type: ignore[no-any-return]

    def submit(self, job: Job) -> Future[Any]:
        try:
            return self.executor.submit(play_block, *job)  # type: ignore[no-any-return]
        except BrokenExecutor as death:
            future: Future[Any] = Future()
            future.set_exception(death)
            return future

    def stop(self) -> None:
        if self.executor:
            self._lifeline.close()
            self.executor.shutdown(wait=True)
            self.executor = None


class _Self:
    """This process as a player. It covers small runs alone, and the wait for workers."""

    deaths = 0
    thread: AbandonableThread | None = None

    def submit(self, job: Job) -> Future[Any]:
        future: Future[Any] = Future()

        def run() -> None:
            try:
                future.set_result(play_block(*job))
            except BaseException as error:
                future.set_exception(error)

        self.thread = AbandonableThread(target=run, name="play", daemon=True)
        self.thread.start()
        return future

    def stop(self) -> None:
        if self.thread:
            self.thread.abandoned = True


class LocalCrew:
    """`jobs` processes in all: this one, and workers once there is enough to do."""

    def __init__(self, jobs: int | None) -> None:
        if jobs is None:
            from joblib import cpu_count

            jobs = cpu_count()
        self._unhired = [_Worker() for _ in range(jobs - 1)]
        self._everyone: list[Any] = [_Self(), *self._unhired]
        self._idle: deque[Any] = deque(self._everyone[:1])
        self._done: SimpleQueue[tuple[Any, Job | None, Future[Any]]] = SimpleQueue()
        self._seconds_played = 0.0

    def _track(self, player: Any, job: Job | None, future: Future[Any]) -> None:
        future.add_done_callback(lambda _: self._done.put((player, job, future)))

    def play(
        self, next_job: Callable[[], Job | None]
    ) -> Iterator[tuple[Block, Files | BaseException]]:
        waiting: deque[Job] = deque()
        in_play = 0
        while True:
            # One job is always held ready, to show whether more hands would help.
            while waiting or (job := next_job()):
                if not waiting and job:
                    waiting.append(job)
                if not self._idle:
                    break
                player, job = self._idle.popleft(), waiting.popleft()
                self._track(player, job, player.submit(job))
                in_play += 1
            if not in_play and not waiting:
                return
            while waiting and self._unhired and self._seconds_played > _SECONDS_BEFORE_HIRING:
                worker = self._unhired.pop()
                self._track(worker, None, worker.start(waiting[0][0]))
            if not (finished := self._next_finished()):
                continue
            player, job, future = finished
            in_play -= job is not None
            if isinstance(future.exception(), BrokenExecutor):
                self._replace(player)
                waiting.extendleft([job] if job else [])
                continue
            self._idle.append(player)
            if job:
                player.deaths = 0
                yield job[1], future.exception() or future.result()

    def _next_finished(self) -> tuple[Any, Job | None, Future[Any]] | None:
        began = time.monotonic()
        try:
            return self._done.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        finally:
            self._seconds_played += time.monotonic() - began

    def _replace(self, worker: _Worker) -> None:
        worker.stop()
        worker.deaths += 1
        if worker.deaths >= MOST_DEATHS:
            raise RunFailed(
                f"A worker process died {MOST_DEATHS} times running. The machine may be short of "
                "memory: try fewer --jobs."
            )
        self._unhired.append(worker)

    def close(self) -> None:
        for player in self._everyone:
            player.stop()
