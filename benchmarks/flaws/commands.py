"""Runs a command as a designer would, but on one core, so that each core has a case."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.measuring import Unmeasurable


@dataclass(frozen=True)
class Workspace:
    """A folder, and the version of balance that is run in it."""

    code: Path
    folder: Path
    cache: Path

    def run(self, *words: object, allowed: tuple[int, ...] = (0,)) -> dict[str, Any]:
        """Its JSON, with the `seconds` that it took."""
        command = [sys.executable, "-m", "balance", *map(str, words), "--jobs", "1", "--json"]
        setting = {"PYTHONPATH": str(self.code), "BALANCE_CACHE": str(self.cache)}
        began = time.monotonic()
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | setting, capture_output=True, text=True
        )
        if done.returncode not in allowed:
            said = " ".join(map(str, words))
            raise Unmeasurable(f"{said} ended with code {done.returncode}.\n{done.stderr[-2000:]}")
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer | {"seconds": time.monotonic() - began}
