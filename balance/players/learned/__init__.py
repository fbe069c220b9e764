"""A learned player: what it sees, how its network rates moves, and its files."""
