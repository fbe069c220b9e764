"""`balance init` for a designer's own games."""

import shutil
import subprocess
import sys

import pytest
from support import EXAMPLES


@pytest.mark.slow
def test_a_new_name_gives_a_game_that_passes_its_test_and_its_gate(cli, home):
    assert cli("init", ".", "--name", "salt-road").code == 0
    assert [path.name for path in (home / "scenarios").iterdir()] == ["salt-road.toml"]
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert tested.returncode == 0, tested.stdout
    assert cli("check", "scenarios", "--update", "--no-report", "--jobs", 1).code == 0
    assert cli("check", "scenarios", "--no-report", "--jobs", 1).code == 0


def test_beside_games_it_writes_their_scenarios_and_none_of_ours(cli, home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    assert cli("init", ".").code == 0
    written = {path.stem: path.read_text() for path in (home / "scenarios").iterdir()}
    assert written.keys() == {path.stem for path in EXAMPLES.glob("*.py")}
    assert all('"card.*.worth"' in written[game] for game in ("wharf", "bazaar"))
    assert not [path for path in home.rglob("*") if "farmers" in path.name]
