"""A learner's inputs are the same, whether they are looked up or worked out."""

import numpy as np
import pytest

from balance.kit.core.primitives import scratch
from balance.players.learned.inputs import LARGEST, ONE, ROW_MASK, SIZE_SHIFT, add_number
from balance.players.learned.seating import as_read

SCALES = np.array([[0, 1], [3, 0.0417], [-2.5, 7.3], [40, 0]])


@pytest.mark.parametrize("row", range(len(SCALES)))
def test_a_number_is_its_scaled_distance_from_the_usual_and_is_left_out_at_none(row):
    scales, (centre, scale) = as_read(SCALES), SCALES[row]
    for value in [*range(-10, 150), 0.5, 3.0, -4.5, 128.5, 10**9]:
        size = int(min(max((value - centre) * (ONE * scale), -LARGEST), LARGEST))
        count = add_number(inputs := scratch(1), 0, row, value, scales.ctypes.data)
        assert (count, inputs[0] >> SIZE_SHIFT, inputs[0] & ROW_MASK) == (size != 0, size, row)
