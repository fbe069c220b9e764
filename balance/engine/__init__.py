"""The game protocol and the one loop that plays every game, compiled or not."""
