"""Sums by deal and column, against adding them up one by one."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from balance.stats.metrics.sample import Sample

DEALS, WIDTH = 5, 4
ENTRY = st.tuples(st.integers(0, DEALS - 1), st.integers(0, WIDTH - 1), st.integers(-3, 3))


@given(st.lists(ENTRY, max_size=30))
def test_repeated_entries_are_added_up(entries):
    in_order = sorted(entries, key=lambda entry: entry[0])
    deals, columns, values = np.array(in_order, int).reshape(-1, 3).T
    found = Sample.sparse(SimpleNamespace(deals=DEALS), deals, columns, WIDTH, values, 1)
    for sums, weights in zip(found, (values, 1), strict=True):
        expected = np.zeros((DEALS, WIDTH))
        np.add.at(expected, (deals, columns), weights)
        assert np.array_equal(sums.toarray(), expected)
        # Products are taken entry by entry, so no place may be listed twice.
        assert sums.nnz == len({entry[:2] for entry in entries})
