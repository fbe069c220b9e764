"""`balance describe`: what a game offers."""
