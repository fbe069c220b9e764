"""The parts of a page that several studies share."""
