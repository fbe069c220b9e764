"""Fixed-size memory with named fields, which plain Python and compiled code read alike."""
