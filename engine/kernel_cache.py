"""numba's disk cache, changed in two ways: it loads sooner, and it sees edits to other files."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import Any

import numpy as np
from llvmlite.binding import add_symbol
from numba.core.caching import FunctionCache
from numba.core.runtime import _nrt_python


class KernelCache(FunctionCache):  # type: ignore[misc]
    """The machine code of one kernel."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load it. numba would first import all that a compilation needs, SciPy included."""
        _link_runtime()
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba watches a kernel's own file only, and would run the old code of its steps."""
        digest = sha256(b"".join(_ingredients(self._py_func))).hexdigest()
        return *super()._index_key(signature, codegen), digest


@cache
def _link_runtime() -> None:
    """Name the C functions that kernels call, as numba does before it compiles."""
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _ingredients(kernel: Any) -> Iterator[bytes]:
    """Yield the code and the numbers that are compiled into a kernel."""
    functions = [kernel]
    for function in functions:
        code = function.__code__
        yield code.co_code + repr((code.co_consts, code.co_names)).encode()
        for used in map(function.__globals__.get, code.co_names):
            if isinstance(used, int | float | np.generic | np.ndarray):
                yield np.asarray(used).tobytes()
            elif hasattr(used, "py_func") and used.py_func not in functions:
                functions.append(used.py_func)
