"""Work that plays and analyses in a loop, or that reads runs to answer one question."""
