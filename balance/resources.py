"""Where the shipped strategies, scenarios and starter files are."""

from pathlib import Path


def shipped_folder(name: str) -> Path:
    """Inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
