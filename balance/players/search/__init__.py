"""The player that plays games out before each move."""
