"""The folder that the studio works in, which is the current one."""

from pathlib import Path

from balance.errors import BadInput
from balance.files import write_atomically
from balance.games import game_names, local_games
from balance.kit.game import Game
from balance.runs.storage.store import RUNS_FOLDER
from balance.studio.design import Design

SCRATCH = RUNS_FOLDER / "studio"
VERSIONS, DRAFTS = Path("versions"), Path("drafts")


def is_inside(path: Path) -> bool:
    return path.resolve().is_relative_to(Path.cwd().resolve())


def inside(path: Path) -> Path:
    """The path, unless it or a link on the way leads out of the workspace."""
    if not is_inside(path):
        raise BadInput(
            f"{path} lies outside this workspace, and the studio keeps within it. Start the "
            "studio in a folder that holds both."
        )
    return path


def scenario_file(game: str) -> Path:
    return Path("scenarios", f"{game}.toml")


def draft_file(game: str) -> Path:
    return DRAFTS / f"{game}.json"


def memory_file(game: str) -> Path:
    return SCRATCH / f"{game}.json"


def cards_folder(game: str) -> Path:
    return Path("cards", game)


def likeliest_game() -> str:
    """The one that the designer works on, or "" if the folder has nothing of any game."""
    own = local_games()

    def signs(game: str) -> tuple[int, ...]:
        places, memory = (
            (VERSIONS / game, scenario_file(game), cards_folder(game)),
            memory_file(game),
        )
        last_open = memory.stat().st_mtime_ns if memory.exists() else 0
        return (
            last_open,
            draft_file(game).exists(),
            game in own,
            *(place.exists() for place in places),
        )

    best = max(game_names(), key=signs)
    return best if any(signs(best)) else ""


def scratch_sheets(game: Game, design: Design) -> str | None:
    """A folder with these cards, which no later edit changes."""
    if not game.sheets:
        return None
    folder = inside(SCRATCH / f"cards-{design.fingerprint}")
    for path, content in design.sheet_files(game, folder).items():
        write_atomically(path, content)
    return folder.as_posix()
