"""Teaches a network to play a game."""
