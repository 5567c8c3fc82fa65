"""Reading a decimal number inside a kernel, to the same float as Python's `float`."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from dendrograph.engine.arrays import Bytes
from dendrograph.engine.compiled import step

_PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _LINE, _RETURN = b"+-.09e\n\r"
_LOWER_CASE = 32
_DIGITS_KEPT = 10**17
_REACH = 290


def _power(exponent: int) -> tuple[float, float]:
    above, below = 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
    top, bottom = (above / below).as_integer_ratio()
    return above / below, (above * bottom - top * below) / (below * bottom)


# Each power of ten as the sum of two floats, which together hold 106 bits of it.
_POWERS = np.array([_power(exponent) for exponent in range(-_REACH, _REACH + 1)])


def _fused(_context: Any, a: Any, b: Any, c: Any) -> Any:
    return numba.float64(a, b, c), lambda _c, builder, _s, args: builder.fma(*args)


_multiply_add: Callable[[float, float, float], float] = intrinsic(_fused)
"""In a kernel: `a * b + c`, rounded once."""


@step
def read_number(data: Bytes, place: int) -> tuple[float, int]:
    """Return the number at `place` and where it ends; NaN and `place` if there is none.

    Line breaks inside it are skipped. Digits past the eighteenth count as zeros. `data` ends with
    a byte that no number holds.
    """
    begin = place
    sign = -1.0 if data[place] == _MINUS else 1.0
    place += data[place] == _MINUS or data[place] == _PLUS
    whole = exponent = point = 0
    digits = False
    while True:
        byte = data[np.uint64(place)]
        if _ZERO <= byte <= _NINE:
            digits = True
            if whole < _DIGITS_KEPT:
                whole, exponent = 10 * whole + (byte - _ZERO), exponent - point
            else:
                exponent += 1 - point
        elif byte == _POINT and not point:
            point = 1
        elif byte != _LINE and byte != _RETURN:
            break
        place += 1
    if not digits:
        return np.nan, begin
    if data[place] | _LOWER_CASE == _E:
        shift, place = _read_exponent(data, place)
        exponent += shift
    if abs(exponent) > _REACH:
        return (sign * whole * 10.0 ** float(exponent) if whole else 0.0), place
    high, scale = float(whole), _POWERS[exponent + _REACH, 0]
    product = high * scale
    rest = (whole - int(high)) * scale + high * _POWERS[exponent + _REACH, 1]
    return sign * (product + (_multiply_add(high, scale, -product) + rest)), place


@step
def _read_exponent(data: Bytes, letter: int) -> tuple[int, int]:
    place, end, sign, value = letter + 1, letter, 0, 0
    while True:
        byte = data[place]
        if _ZERO <= byte <= _NINE:
            value, sign, end = min(10 * value + (byte - _ZERO), 10**9), sign or 1, place + 1
        elif not sign and (byte in (_MINUS, _PLUS)):
            sign = -1 if byte == _MINUS else 1
        elif byte != _LINE and byte != _RETURN:
            return sign * value, end
        place += 1
