"""Logs of real games, as people and their apps keep them."""
