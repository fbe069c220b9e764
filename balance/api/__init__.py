"""The ways in from Python. `balance/__init__.py` has the public names."""
