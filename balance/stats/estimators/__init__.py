"""Estimators: pure functions from sums to figures with intervals."""
