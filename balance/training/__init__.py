"""Teaches a network to play: finding what it can see, practice, and testing what it learned."""
