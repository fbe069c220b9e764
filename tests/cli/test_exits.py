"""However a command ends, its exit code is true and there is no traceback."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from runs.harness import PATIENCE_SECONDS, is_alive, started, wait_for, workers_of

from balance import files

CHECKED = 'game = "pig"\nstrategies = ["greedy"]\n[tolerance]\n"*" = 50\n"seat_*_win" = 0.1'


def into(output, *arguments):
    command = [sys.executable, "-m", "balance", *arguments]
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
    assert "Traceback" not in done.stderr and "Exception ignored" not in done.stderr
    return done


@pytest.mark.slow
@pytest.mark.parametrize(("edit", "code"), [("target_points=100", 0), ("start_points=[90,0]", 1)])
def test_a_reader_that_has_gone_does_not_change_the_verdict(write, cli, edit, code):
    write("c.toml", CHECKED)
    assert cli("check", "c.toml", "--update").code == 0
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert into(pipe, "check", "c.toml", "--set", edit, "--no-report").returncode == code


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["games --json", "describe pig", "--version"])
def test_output_that_cannot_be_written_is_a_failure(home, command):
    with Path("/dev/full").open("w") as full:
        done = into(full, *command.split())
    assert done.returncode == 4 and "Standard output cannot be written" in done.stderr


@pytest.mark.parametrize("flag", ["--out=", "--report=", "--cards=", "--set=target_points="])
def test_an_argument_that_is_not_utf_8_is_refused(cli, home, flag):
    done = cli("sweep", "--game=pig", "--n=2", flag + os.fsdecode(b"caf\xe9"))
    assert done.code == 2 and "not valid UTF-8" in done.err and not list(home.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(
    "stop", [signal.SIGTERM, pytest.param(signal.SIGHUP, marks=pytest.mark.slow)]
)
def test_a_signal_to_stop_acts_as_ctrl_c_and_leaves_no_scratch(home, stop):
    (scratch := home / "tmp").mkdir()
    tuning = ("tune", "--game=pig", "--strategy=hold", "--budget=1e10", "--jobs=2")
    with started("balance", *tuning, TMPDIR=str(scratch)) as parent:
        wait_for(lambda: workers_of(parent))
        children = parent.children(recursive=True)
        os.killpg(parent.pid, stop)
        _, err = parent.communicate(timeout=PATIENCE_SECONDS)
        wait_for(lambda: not any(map(is_alive, children)))
    assert (parent.returncode, err.splitlines()[-1]) == (130, "Interrupted.")
    assert "Traceback" not in err and not list(scratch.iterdir())


def test_init_on_a_full_disk_leaves_no_part_of_a_file(cli, monkeypatch):
    def fill_up(path, content):
        write_bytes(path, b"" if b'"figures"' in content else content)
        if b'"figures"' in content:
            raise OSError(errno.ENOSPC, "No space left on device")

    write_bytes = Path.write_bytes
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        assert cli("init", ".").code == 4
    assert all(path.stat().st_size and not files.is_draft(path.name) for path in Path().rglob("*"))
    Path("requirements.txt").write_text("")
    assert cli("init", ".").code == 0
    assert all(path.stat().st_size for path in Path().rglob("*"))
    assert list(Path("scenarios").glob("*.baseline.json"))


def test_too_many_cards_are_refused_before_any_is_checked(write, cli):
    rows = "".join(f"Card {number},Crop,not a number\n" for number in range(99_999))
    write("cards/cards.csv", f"name,type,copies,cost,tags,targets,points,count,source\n{rows}")
    done = cli("sweep", "--game=farmers", "--cards=cards")
    assert done.code == 2 and "99,999 different cards is over the limit of 1,000" in done.err
