"""Turns plain functions over records into machine code, and keeps it on disk.

Numba is imported only when something must be compiled, and its insides only by `numba_adapter`.
"""
