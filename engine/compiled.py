"""The one way that hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk.

    The cache notices edits to a kernel's own file only. After changing a kernel that another file
    calls, run `make clean`.
    """
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def step(function: Function) -> Function:
    """Compile a helper that only kernels call and that neither makes nor returns an array.

    Without reference counting, passing a named tuple of arrays is free, and without a wrapper for
    Python it compiles several times faster.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def _popcount(_context: Any, word: Any) -> Any:
    return numba.int64(word), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _lowest_bit(_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(numba.boolean, False))

    return numba.int64(word), emit


popcount: Callable[[Any], int] = intrinsic(_popcount)
"""In a kernel: the number of set bits of a 64-bit word."""

lowest_bit: Callable[[Any], int] = intrinsic(_lowest_bit)
"""In a kernel: the position of the lowest set bit of a 64-bit word."""
