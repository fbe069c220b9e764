"""The latest state of each panel of the page, for every tab that listens."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable


class EventStream:
    def __init__(self) -> None:
        self._panels: dict[str, str] = {}
        self._wakers: set[Callable[[], object]] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def post(self, **panels: object) -> None:
        """From any thread."""
        with self._lock:
            self._panels |= {name: json.dumps(content) for name, content in panels.items()}
            for wake in self._wakers:
                wake()

    def close(self) -> None:
        self._is_closed = True
        self.post()

    async def events(self) -> AsyncIterator[str]:
        """As server-sent events: every panel, and then whichever change. A slow tab skips some."""
        loop, changed, sent = asyncio.get_running_loop(), asyncio.Event(), dict[str, str]()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        with self._lock:
            self._wakers.add(wake)
        try:
            while not self._is_closed:
                changed.clear()
                with self._lock:
                    new = {
                        name: each for name, each in self._panels.items() if each != sent.get(name)
                    }
                sent |= new
                body = ",".join(f'"{name}":{content}' for name, content in new.items())
                yield f"retry: 500\ndata: {{{body}}}\n\n"
                await changed.wait()
        finally:
            with self._lock:
                self._wakers.discard(wake)
