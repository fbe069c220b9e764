"""Whether a figure shows a flaw, and how cards stand among their peers."""
