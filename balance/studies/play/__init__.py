"""One game, played a move at a time: for tests of a rule, and for a person at the table."""
