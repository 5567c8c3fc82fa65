"""The one way that hot loops are compiled."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from dendrograph.engine.kernel_cache import KernelCache
from dendrograph.engine.progress import task

Function = TypeVar("Function", bound=Callable[..., Any])

_step = partial(
    numba.njit, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, error_model="numpy"
)


class _Compiling(event.Listener):  # type: ignore[misc]
    """Show compilation as a task. numba compiles under one lock, so these calls nest."""

    def __init__(self) -> None:
        self._depth, self._task = 0, ExitStack()

    def on_start(self, _event: Any) -> None:
        if not self._depth:
            self._task.enter_context(task("Compiling, on first use only"))
        self._depth += 1

    def on_end(self, _event: Any) -> None:
        self._depth -= 1
        if not self._depth:
            self._task.close()


event.register("numba:compile", _Compiling())


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk."""
    return _cached(function)


def workspace_kernel(function: Function) -> Function:
    """Compile a kernel that works in the caller's arrays and makes none.

    It counts no references, so it and its steps may raise without leaking those arrays.
    """
    return _cached(function, _nrt=False, error_model="numpy")


def _cached(function: Function, **options: Any) -> Function:
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a helper that only kernels call and that neither makes nor returns an array.

    Without reference counting, passing a named tuple of arrays is free, and without a wrapper for
    Python it compiles several times faster.
    """
    return cast(Function, _step()(function))


def hot_step(function: Function) -> Function:
    """Compile a `step` that is always merged into its caller, where a call would cost too much."""
    return cast(Function, _step(forceinline=True)(function))


def inlined(function: Function) -> Function:
    """Paste a one-line helper into its callers. Unlike a step, it may return a view."""
    return cast(Function, numba.njit(inline="always")(function))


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


def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        word = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, word(0), word(3), word(1)])

    return numba.void(array, numba.int64), emit


prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
"""In a kernel: start to load an element of a flat array. The index may lie outside it."""

wide: Callable[[Any], int] = cast(Any, np.int64)
"""In a kernel: a plain 64-bit integer. A step compiles anew for each literal or narrower one."""

index: Callable[[Any], int] = cast(Any, np.uint64)
"""In a kernel: an index that is known not to be negative, which spares the test for it."""
