"""Players that rate each move, written in Python or TOML."""
