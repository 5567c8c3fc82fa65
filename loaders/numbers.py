"""Reading a decimal number inside a kernel."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from dendrograph.engine.arrays import Bytes
from dendrograph.engine.compiled import hot_step, index, step

_PLUS, _MINUS, _ZERO, _NINE, _E, _LINE, _RETURN = b"+-09e\n\r"
POINT, COMMA = b".,"
_LOWER_CASE = 32
_DIGITS_KEPT = 10**17
_REACH = 290
_ERROR = 2.0**-90  # Of a product of sums of two floats, with much to spare.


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


@hot_step
def read_number(data: Bytes, place: int, mark: int) -> tuple[float, int, bool]:
    """Return the number at `place`, where it ends, and whether `float` surely gives the same.

    It is NaN, and ends at `place`, if there is none. `mark` is the decimal mark. Line breaks inside
    it are skipped. Digits past the eighteenth count as zeros. `data` ends with a byte that no
    number holds.
    """
    begin, first = place, data[index(place)]
    place += (first == _MINUS) | (first == _PLUS)
    whole = exponent = point = 0
    digits, sure = False, True
    while True:
        byte = data[index(place)]
        if _ZERO <= byte <= _NINE:
            digits = True
            if whole < _DIGITS_KEPT:
                whole, exponent = 10 * whole + (byte - _ZERO), exponent - point
            else:
                exponent += 1 - point
        elif byte == mark and not point:
            point = 1
        elif byte == _LINE or byte == _RETURN:  # noqa: SIM109
            sure = False
        else:
            break
        place += 1
    if not digits:
        return np.nan, begin, False
    if byte | _LOWER_CASE == _E:
        shift, place, unbroken = _read_exponent(data, place)
        exponent, sure = exponent + shift, sure and unbroken
    sign = 1.0 - 2.0 * (first == _MINUS)
    if abs(exponent) > _REACH:
        return (sign * whole * 10.0 ** float(exponent) if whole else 0.0), place, False
    high, scale = float(whole), _POWERS[index(exponent + _REACH), 0]
    product = high * scale
    rest = (whole - int(high)) * scale + high * _POWERS[index(exponent + _REACH), 1]
    rest += _multiply_add(high, scale, -product)
    doubt = scale if whole >= _DIGITS_KEPT else _ERROR * product
    sure &= product + (rest - doubt) == product + (rest + doubt)
    return sign * (product + rest), place, sure


@step
def _read_exponent(data: Bytes, letter: int) -> tuple[int, int, bool]:
    place, end, sign, value, unbroken = letter + 1, letter, 0, 0, True
    while True:
        byte = data[place]
        if _ZERO <= byte <= _NINE:
            value, sign, end = min(10 * value + (byte - _ZERO), 10**9), sign or 1, place + 1
        elif not sign and (byte in (_MINUS, _PLUS)):
            sign = -1 if byte == _MINUS else 1
        elif byte != _LINE and byte != _RETURN:
            return sign * value, end, unbroken
        else:
            unbroken = False
        place += 1
