"""Turns plain functions over records into machine code, and keeps it on disk.

Only `compiler`, `lowering` and `intrinsics` import Numba, and only when something must be compiled.
"""
