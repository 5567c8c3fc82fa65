"""The compiled splitting and reading of cells, held to Python's `csv` and `float`."""

import csv
import io
import random
from decimal import Decimal, localcontext

import numpy as np
import pytest

from dendrograph.loaders.tables import numerals, rows
from dendrograph.loaders.tables.numerals import number, numbers
from dendrograph.loaders.tables.splitting import JOINT, line_count, split


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_what_csv_writes_is_split_into_the_same_cells(separator, ending):
    rng, saved = random.Random(0), io.StringIO()
    cells = ["".join(rng.choices('a1é,; "\n', k=rng.randint(0, 5))) for _ in range(600)]
    table = [[f"x{cell}x" for cell in cells[i : i + 3]] for i in range(0, 600, 3)]
    csv.writer(saved, delimiter=separator, lineterminator="\n").writerows(table)
    text = np.frombuffer(saved.getvalue().replace("\n", ending).encode(), np.uint8)
    found = split(text, separator, line_count(text))
    assert [found.record(row).split(JOINT) for row in range(found.starts.size)] == table
    assert np.diff(found.lines).tolist() == [1 + "".join(row).count("\n") for row in table[:-1]]


def test_numbers_are_correctly_rounded_even_beside_halfway():
    rng = np.random.default_rng(0)
    doubles = (rng.normal(size=500) * 10.0 ** rng.integers(-320, 300, 500)).tolist()
    doubles += [2.0**53 + 2 * k for k in range(20)]
    cells = [form.format(x) for x in doubles for form in ("{}", "{:.18e}", "{:.6f}", "{:+.3E}")]
    with localcontext(prec=1200):
        halves = [(Decimal(x) + Decimal(np.nextafter(x, np.inf))) / 2 for x in doubles]
        cells += [f"{half:.{digits}e}" for half in halves for digits in (15, 17, 18, 25, 800)]
    values, is_text = numbers(cells)
    assert values.tolist() == list(map(float, cells))
    assert not is_text.any()


def test_any_cell_is_read_as_it_is_alone():
    rng = random.Random(0)
    pieces = [*"019.,eE+-− \t\n_x٣\0", "NaN", "Inf", "inity", "TRUE", "#N/A", "<NA>", "?", "999"]
    cells = ["".join(rng.choices(pieces, k=rng.randint(0, 4))) for _ in range(20_000)]
    values, is_text = numbers(cells)
    np.testing.assert_array_equal(values, np.array(list(map(number, cells)), np.float64))
    assert is_text.tolist() == [number(cell) is None for cell in cells]


def test_a_file_read_in_several_jobs(read, monkeypatch):
    monkeypatch.setattr(numerals, "_CELLS_A_JOB", 4)
    monkeypatch.setattr(rows, "_ALONE_BYTES", 0)
    found = read("n,x,y\n" + "".join(f"a{i},{i}.5,{'−' * (i == 7)}1\n" for i in range(9)))
    assert found.points[:, 0].tolist() == [i + 0.5 for i in range(9)]
    assert found.points[:, 1].tolist() == [1] * 7 + [-1, 1]
