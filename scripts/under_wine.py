"""Runs the Windows build under wine, and holds what it does against this machine's results.

It needs Debian's wine, wine64 and binutils, and micromamba. All that it makes is kept in the folder
that is named, so that a second run is quick.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.13"
_OVERRIDES = (
    "mscoree,mshtml,wbemprox,winedbg.exe=;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b"
)
# pydantic asks Windows for random bytes in a way that wine 8 lacks. Any bytes will do here.
_RANDOM_BYTES = """
.globl ProcessPrng
ProcessPrng:
    mov %rdx, %r8
1:  test %r8, %r8
    jz 2f
    rdtsc
    dec %r8
    mov %al, (%rcx, %r8)
    jmp 1b
2:  mov $1, %eax
    ret
"""
_VARIED = """game = "farmers"
strategies = "greedy"
[vary]
cards = ["../cards/farmers", "shipped"]
"""


class Machines:
    def __init__(self, work: Path) -> None:
        self.work, self.windows = work, work / "python"
        self.environment = os.environ | {
            "WINEPREFIX": str(work / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

    def run(self, *words: object, folder: Path | None = None, code: int = 0) -> str:
        command = [*map(str, words)]
        print("$", *command, flush=True)
        done = subprocess.run(
            command,
            cwd=folder or self.work,
            env=self.environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if done.returncode != code:
            sys.exit(f"{done.stdout}\nIt exited {done.returncode}, not {code}.")
        return done.stdout

    def on_windows(self, line: str, folder: Path, code: int = 0) -> str:
        return self.run(
            "wine",
            self.windows / "python.exe",
            "-m",
            "balance",
            *line.split(),
            folder=folder,
            code=code,
        )

    def here(self, line: str, folder: Path) -> str:
        return self.run(sys.executable, "-m", "balance", *line.split(), folder=folder)

    def set_up_wine(self) -> None:
        self.run("wineboot", "-i")
        self.run("wine", "winecfg", "-v", "win10")
        (self.work / "random.s").write_text(_RANDOM_BYTES)
        self.run("as", "random.s", "-o", "random.o")
        self.run("objcopy", "-O", "pe-x86-64", "random.o", "random.obj")
        library = self.work / "wine/drive_c/windows/system32/bcryptprimitives.dll"
        linking = ["-m", "i386pep", "--shared", "-e", "0", "--export-all-symbols"]
        self.run("ld", *linking, "random.obj", "-o", library)
        self.run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            self.windows,
            "--platform",
            "win-64",
            "-c",
            "conda-forge",
            f"python={PYTHON}",
        )

    def install(self) -> None:
        uv = sys.executable, "-m", "uv"
        self.run(*uv, "build", "--wheel", "--clear", "--out-dir", "dist", ROOT)
        target = "--target", self.windows / "Lib/site-packages", "--python-version", PYTHON
        flags = "--python-platform windows --only-binary :all: --reinstall-package tabletop-balance"
        self.run(*uv, "pip", "install", *target, *flags.split(), *self.work.glob("dist/*.whl"))


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"Not so: {claim}.")
    print(f"ok   {claim}", flush=True)


def _rows(run: Path) -> pl.DataFrame:
    return pl.read_parquet(run / "games" / "*.parquet").sort("cell", "game", "seat")


def try_out(machines: Machines, home: Path) -> None:
    require("wheels/" in machines.on_windows("init .", home), "init writes a workspace")
    sweep = "sweep scenarios/farmers.toml --jobs 2 --strategy"
    machines.on_windows(f"{sweep} expert --n 4000 --out there --no-report", home)
    machines.on_windows(f"{sweep} expert --n 20000 --out there --report there.html", home)
    machines.here(f"{sweep} expert --n 20000 --out here --no-report", home)
    require(
        _rows(home / "there").equals(_rows(home / "here")),
        "a resumed two-job sweep has the same rows",
    )
    require("<svg" in (home / "there.html").read_text(encoding="utf-8"), "its report has charts")
    learned = f"{sweep} learned --strategy search:budget=20 --n 20 --no-report --out"
    machines.here(f"{learned} learned-here", home)
    for name in ("compiled", "cached"):
        machines.on_windows(f"{learned} {name}", home)
        require(
            _rows(home / name).equals(_rows(home / "learned-here")),
            f"learned and search play the same games when {name}",
        )
    (home / "scenarios/varied.toml").write_text(_VARIED)
    machines.on_windows("check scenarios/varied.toml --update", home)
    require("PASS" in machines.on_windows("check scenarios/*.toml", home), "checks pass")
    require(
        "PASS" in machines.here("check varied.toml", home / "scenarios"),
        "a baseline made on Windows passes here",
    )
    refusal = machines.on_windows("sweep --game pig --out Q:/runs", home, code=2)
    require("no drive" in refusal, "a missing drive is refused in words")
    shutil.copytree(home / "cards", machines.work / "wine/drive_c/cards", dirs_exist_ok=True)
    (elsewhere := machines.work / "wine/drive_c/scenarios").mkdir(exist_ok=True)
    (elsewhere.parent / "strategies").mkdir(exist_ok=True)
    (elsewhere / "varied.toml").write_text(_VARIED)
    told = machines.on_windows("sweep C:/scenarios/varied.toml --n 100 --no-report", home / "cards")
    require("200 games" in told, "a scenario on another drive plays")


def main(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    machines = Machines(work)
    if not machines.windows.exists():
        machines.set_up_wine()
    machines.install()
    shutil.rmtree(home := work / "workspace", ignore_errors=True)
    home.mkdir()
    try_out(machines, home)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
