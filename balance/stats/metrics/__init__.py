"""Which figures a run has, and adding them up block by block."""
