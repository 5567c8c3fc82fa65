"""Names for the kinds of array that the engine passes around, and small helpers for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]


def starts(widths: Ints) -> Ints:
    """Return where each of some runs starts when they are laid end to end, and then the end."""
    start = np.zeros(widths.size + 1, np.int64)
    widths.cumsum(out=start[1:])
    return start


def magnitude(values: Floats) -> float:
    """Return the greatest absolute value, passing over NaN, without making a copy."""
    return float(max(np.fmax.reduce(values, None), -np.fmin.reduce(values, None)))
