"""`balance replay`: one stored game, turn by turn."""
