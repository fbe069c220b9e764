"""Strategies: declaring them, finding them by name, and seating them at a table."""
