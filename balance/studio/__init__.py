"""`balance studio`: a page that stays open, and answers each change to a game."""
