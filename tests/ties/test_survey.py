import pytest

import dendrograph as dg
from dendrograph.engine.errors import InputError
from tests.ties.exhaustive import equidistant, on_a_line
from tests.ties.test_known_cases import IRIS


def test_subsets_of_equidistant_items_have_the_known_figures():
    found = dg.survey(equidistant(10), distances=True, shares=[0.3, 0.4], repeats=3)
    assert found.runs["dendrograms"].tolist() == [3] * 3 + [15] * 3
    assert found.tie_sizes.to_numpy().tolist() == [[0.3, 1, 9], [0.4, 1, 12]]
    points = found.frequencies.query("share == 0.4 and contrast == 'f_g'")
    columns = ["magnitude", "size", "frequency", "subtrees", "margin"]
    assert points[columns].to_numpy().tolist() == [
        [1, 2, 0.2, 18, 0],
        [1, 3, 0.07, 36, 0],
        [1, 4, 0.07, 45, 0],
    ]


def test_frequencies_from_a_sample_carry_a_margin():
    found = dg.survey(equidistant(12), distances=True, shares=[1], repeats=1)
    assert found.runs["dendrograms"].tolist() == [13_749_310_575]
    assert found.frequencies.query("contrast == 'f_rs' and size == 5")["margin"].min() > 0


def test_too_small_a_subset_is_refused():
    with pytest.raises(InputError, match="larger --shares"):
        dg.survey(on_a_line(0, 1, 2, 3))


def test_the_command_is_fixed_by_its_seed(command):
    arguments = "survey", IRIS, "--repeats", 3, "--linkage", "single", "--format", "json"
    first = command(*arguments).json
    assert [row["items"] for row in first["summary"]] == [8, 15, 23, 30]
    assert all(isinstance(row["dendrograms"], str) for row in first["runs"])
    assert command(*arguments).json == first != command(*arguments, "--seed", 1).json
    assert "of 12 subsets" in command(*arguments[:4]).out
