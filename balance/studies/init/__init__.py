"""`balance init`: a designer's own folder."""
