"""Plays blocks on a Dask cluster. Cells go out as text, and Parquet comes back as bytes."""

import contextlib
import logging
import time
import warnings
from collections.abc import Generator, Iterator
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from balance.engine.background import TICK_SECONDS, stop_if_cancelled
from balance.engine.function_pointers import Notify
from balance.errors import BadInput, RunFailed
from balance.games import shipped_games
from balance.kit.chance import STREAMS_VERSION
from balance.runs.cell_spec import CellSpec
from balance.runs.playing import play_block
from balance.runs.storage.block_data import BlockData, Files
from balance.runs.storage.blocks import Block
from balance.runs.workers import Outcome, Partial, Task, unheard
from balance.version import __version__

_CONNECT_SECONDS = 4
_SECONDS_WITHOUT_WORKERS = 60
_BLOCKS_A_THREAD = 2


def installed_version() -> str:
    rules = "".join(source.digest[:2] for source in shipped_games().values())
    return f"{__version__} (streams {STREAMS_VERSION}, rules {rules})"


def _play_if_alike(version: str, cell_spec: CellSpec, block: Block) -> Files:
    """Checked with each block too, since workers may join while a run is going."""
    _require_alike({"a worker": installed_version()}, version)
    return play_block(cell_spec, block)


def _require_alike(versions: dict[str, Any], ours: str) -> None:
    for worker, theirs in versions.items():
        if theirs != ours:
            has = f"balance {theirs}" if isinstance(theirs, str) else "no working copy of balance"
            raise BadInput(
                f"On the cluster, {worker} has {has}, and this is {ours}. "
                "Install the same version on all."
            )


class ClusterWorkers:
    is_spoilt = False

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise BadInput(
                '--scheduler needs the extra "cluster": pip install ".[cluster]".'
            ) from None
        # Dask logs tracebacks for what is told here in plain words.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        self.address, self.version = address, installed_version()
        try:
            with warnings.catch_warnings(action="ignore"):
                self.client = distributed.Client(
                    address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
        except Exception as error:  # Dask raises many kinds for an address that it cannot use.
            raise BadInput(
                f"No Dask scheduler answers at {address}: {error}. Is `dask scheduler` running?"
            ) from None
        try:
            versions = self.client.run(installed_version, on_error="return")
            _require_alike(versions, self.version)
        except BadInput:
            self.close()
            raise
        self.leaves_a_core = not any("//127.0.0.1:" in worker for worker in versions)

    def _threads(self) -> int:
        try:
            if self.client.status == "running":
                return sum(self.client.nthreads().values())
        except OSError:
            pass
        raise RunFailed(f"The Dask scheduler at {self.address} has gone away.")

    def play(
        self, tasks: Iterator[Task], warn: Notify, tell: Partial = unheard
    ) -> Generator[Outcome, None, None]:
        in_play: dict[Any, Block] = {}
        try:
            yield from self._play(tasks, in_play)
        finally:
            for future in in_play:
                future.release()

    def _play(self, tasks: Iterator[Task], in_play: dict[Any, Block]) -> Iterator[Outcome]:
        done: SimpleQueue[Any] = SimpleQueue()
        threads, counted = self._threads(), time.monotonic()
        staffed = counted
        while True:
            stop_if_cancelled()
            room = _BLOCKS_A_THREAD * max(threads, 1) - len(in_play)
            for cell_spec, block in islice(tasks, max(room, 0)):
                future = self.client.submit(
                    _play_if_alike, self.version, cell_spec, block, pure=False
                )
                in_play[future] = block
                future.add_done_callback(done.put)
            if not in_play:
                return
            with contextlib.suppress(Empty):
                future = done.get(timeout=TICK_SECONDS)
                yield in_play.pop(future), self._outcome(future)
            if time.monotonic() - counted > 1:
                threads, counted = self._threads(), time.monotonic()
                staffed = counted if threads else staffed
                if counted - staffed > _SECONDS_WITHOUT_WORKERS:
                    raise RunFailed(
                        f"The scheduler at {self.address} has no workers. Start `dask worker`."
                    )

    def _outcome(self, future: Any) -> BlockData | BaseException:
        try:
            files: Files = future.result()
        except (BadInput, RunFailed) as error:
            return error
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Dask's cancellations are not Exceptions.
            self._threads()
            return RunFailed(f"The cluster at {self.address} could not play a block: {error!r}.")
        return BlockData.of_files(files)

    def help_compile(self, cell_spec: CellSpec) -> None:
        """Each machine compiles for its own processor."""

    def close(self) -> None:
        with contextlib.suppress(OSError, TimeoutError):
            self.client.close(timeout=1)
