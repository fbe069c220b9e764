"""`balance compare`: a run beside later ones, or beside real games."""
