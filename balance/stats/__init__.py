"""From stored games to figures, and from figures to verdicts."""
