"""Kernels come from the disk, without the compiler, until something in them changes."""

import os
import subprocess
import sys

CALLER = """
import sys

import numpy as np
from callee import scaled
from dendrograph.engine.compiled import kernel

@kernel
def outer(x):
    return np.full(2, scaled(x))

print(outer(10)[1], sum(outer.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""
CALLEE = """
from dendrograph.engine.compiled import step

FACTOR = {}

@step
def scaled(x):
    return x {} FACTOR
"""


def test_a_kernel_is_reused_until_a_step_in_another_file_changes(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)

    def run(factor, sign):
        (tmp_path / "callee.py").write_text(CALLEE.format(factor, sign))
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        program = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(program, env=env, text=True).split()

    assert run(2, "*")[:2] == ["20", "0"]
    assert run(2, "*") == ["20", "1", "False"]
    assert run(3, "*")[:2] == ["30", "0"]
    assert run(3, "+")[:2] == ["13", "0"]
