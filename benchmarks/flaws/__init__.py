"""Games with one planted flaw, or with none, and how often the commands find and mend it."""
