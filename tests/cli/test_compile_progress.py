"""A long compile says how far it has come."""

import sys

from balance.cli import progress
from balance.compiler.target import Headway

DONE = "214 functions read, 3 of 7 parts finished"


def test_a_log_gets_a_line_only_now_and_then(capsys, monkeypatch):
    line = progress.CompileLine()
    line("Guilds", Headway(1, 0, 1))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    line("Guilds", Headway(214, 3, 7))
    assert capsys.readouterr() == ("", f"Compiling Guilds: {DONE}.\n")


def test_a_terminal_gets_a_moving_line_which_then_gives_way(capsys, monkeypatch):
    monkeypatch.setattr(stream := sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    line = progress.CompileLine()
    line("Guilds", Headway(214, 3, 7))
    line("Guilds", None)
    assert DONE in capsys.readouterr().err and sys.stderr is stream
