import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from balance.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Tests run on every core already.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(home, capsys):
    """Runs `balance ARGUMENTS` in this process, in an empty folder."""

    def call(*arguments):
        code = run([str(each) for each in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def process(home):
    """Runs `balance ARGUMENTS` as a process of its own, in an empty folder."""

    def call(*arguments, **environment):
        command = [sys.executable, "-m", "balance", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, timeout=240
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return call


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("google-chrome")
    if not found and not os.environ.get("BALANCE_REQUIRE_BROWSER"):
        pytest.skip("Chromium is not installed, so the pages were NOT opened in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-background-networking"]
        )
