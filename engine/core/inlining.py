"""A step for the innermost loops."""

from typing import cast

import numba

from dendrograph.engine.compiled import Function


def hot_step(function: Function) -> Function:
    """Compile a `step` that is always merged into its caller, where a call would cost too much."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, **options)(function))
