"""The checks of a game's rules, views and chance that `balance verify` makes."""
