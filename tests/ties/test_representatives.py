import random

import pandas as pd
import pytest

import dendrograph as dg
from dendrograph.engine.errors import InputError
from tests.ties.exhaustive import on_a_line, tie_heavy, ties_of

LINE = on_a_line(0, 1, 2, 10, 10.5, 30)


def groups(found):
    return {"".join(group["item"]) for _, group in found.groupby("group")}


def test_only_clusters_that_hold_are_groups():
    assert groups(dg.representatives(LINE, height=1.2)) == {"A", "B", "C", "DE", "F"}
    assert groups(dg.representatives(LINE, height=1.5)) == {"ABC", "DE", "F"}


def test_tied_medoids_are_listed():
    found = dg.representatives(LINE, groups=3).set_index("item")
    assert found.loc["A", ["representative", "tied", "f_s"]].tolist() == ["B", [], 1]
    assert found.loc["E", ["representative", "tied"]].tolist() == ["D", ["E"]]


def test_the_item_nearest_the_centroid_need_not_be_the_medoid():
    table = on_a_line(0, 1, 2.5, 4.5, 14)
    assert dg.representatives(table, groups=1)["representative"][0] == "C"
    assert dg.representatives(table, groups=1, centre="centroid")["representative"][0] == "D"


def test_items_that_unique_drops_join_their_class():
    found = dg.representatives(on_a_line(0, 0, 5, 6), unique=True, height=0.5)
    assert groups(found) == {"AB", "C", "D"}


def test_groups_are_the_largest_clusters_that_qualify():
    rng = random.Random(0)
    for _ in range(20):
        matrix, least, height = tie_heavy(rng), rng.choice([0.51, 0.7, 1]), rng.choice([1, 2, 3])
        sets = [{label} for label in matrix] + [
            set(row["members"])
            for row in ties_of(matrix).cluster_rows()
            if row["f_s"] >= least and row["max_height"] <= height + 1e-9
        ]
        largest = {"".join(sorted(a)) for a in sets if not any(a < b for b in sets)}
        options = {"distances": True, "min_frequency": least}
        assert groups(dg.representatives(matrix, height=height, **options)) == largest
        assert groups(dg.representatives(matrix, groups=len(largest), **options)) == largest


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": 4}, "nearest that can be had are 3 and 5"),
        ({"groups": 9}, "nearest that can be had is 6"),
        ({"groups": 3, "min_frequency": 0.5}, "above 0.5"),
        ({}, "--height and --groups"),
    ],
)
def test_what_cannot_be_had_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        dg.representatives(LINE, **options)


def test_the_command_gives_each_item_a_row(command, tmp_path):
    LINE.to_csv(tmp_path / "line.csv")
    rows = command("representatives", tmp_path / "line.csv", "--groups", 3, "--format", "json").json
    assert groups(pd.DataFrame(rows)) == {"ABC", "DE", "F"}
    assert "3 groups of 6" in command("representatives", tmp_path / "line.csv", "--groups", 3).out
