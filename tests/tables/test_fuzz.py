"""Damaged files are read or refused, and never crash. FUZZ_CASES sets the length of the run."""

import os
import random

import numpy as np
import pytest

from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.options import METRICS, MISSING, SCALES
from tests.tables import test_files, test_matrices, test_options

MATRICES = [*test_matrices.OBVIOUS.values(), *test_matrices.DECLARED.values()]
SEEDS = [
    *test_files.SAME.values(),
    *MATRICES,
    test_options.FLOWERS,
    test_options.GAPPY,
    "n,fp\na,0101010101\nb,1100110011\nc,0000000000\n",
    "n,p,q,r\na,0,1,1\nb,1,1,0\nc,0,0,0\nd,1,0,0\n",
    test_files.workbook(data=[["n", "x"], ["a", 1], ["b", 2]]),
]
PIECES = [
    *',;\t |"\n\r#.-0129ae_é²٣\0\xa0',
    *("NA", "inf", "1e308", "-1e308", "1e-320", "true", "Total", "99999", "\n3\n", "1,5"),
]
OPTIONS = {
    "metric": METRICS,
    "scale": SCALES,
    "missing": MISSING,
    "header": (True, False),
    "exclude": ("x", "*", "1"),
    "label": ("x", "n", ""),
    **dict.fromkeys(("transpose", "row_numbers", "observations"), (True,)),
}


def damaged(rng, seed):
    data = bytearray(seed.encode() if isinstance(seed, str) else seed)
    for _ in range(rng.choice((0, 1, 1, 1, 2, 6))):
        start = rng.randint(0, len(data))
        end = start + rng.choice((0, 1, 1, 3, 12, 99))
        copied = data[rng.randint(0, len(data)) :][: rng.randint(0, 15)]
        data[start:end] = rng.choice((b"", copied, *[rng.choice(PIECES).encode()] * 3))
    return bytes(data)


def options(rng, seed):
    if rng.random() < (0.8 if seed in MATRICES else 0.1):
        return {rng.choice(("distances", "distances", "similarities")): True}
    names = rng.sample(list(OPTIONS), rng.choice((0, 0, 1, 2))) + ["metric"] * (rng.random() < 0.3)
    return {name: rng.choice(OPTIONS[name]) for name in names}


def check(read, data, given):
    try:
        found = read(data, **given)
    except InputError as error:
        assert str(error).endswith((".", "?"))
        return 0
    count = len(found.labels)
    assert count >= 2
    assert all(found.labels)
    assert list(found.labels) == sorted(set(found.labels))
    assert found.distances.size == count * (count - 1) // 2
    assert (np.isfinite(found.distances) & (found.distances >= 0)).all()
    return 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_damaged_files(read):
    cases, accepted = int(os.environ.get("FUZZ_CASES", 1500)), 0
    for case in range(cases):
        rng = random.Random(case)
        seed = rng.choice(SEEDS)
        data, given = damaged(rng, seed), options(rng, seed)
        try:
            accepted += check(read, data, given)
        except Exception as error:
            error.add_note(f"Case {case}: {data!r}, {given}")
            raise
    assert cases / 10 < accepted < cases
