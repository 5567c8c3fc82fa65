"""Real inputs, which are not part of the project. Tests that need them are skipped without."""

import os
from pathlib import Path

import pytest


def real(name):
    folder = os.environ.get("DENDROGRAPH_TEST_DATA")
    if not folder:
        pytest.skip("DENDROGRAPH_TEST_DATA is not set")
    return Path(folder, name)
