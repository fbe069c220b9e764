"""The network behind a learned player: what it sees, how it rates moves, and its file."""
