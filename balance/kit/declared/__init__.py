"""A game that has a `turn`: what it declares, and all that follows from that."""
