"""Choosing, scaling and completing the values of a table."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import zscore

from dendrograph.engine.errors import LimitError
from dendrograph.loaders import text
from dendrograph.loaders.tables import limits

FLOWERS = "id,Sepal.L,Sepal.W,Petal,species\na,1,2,3,x\nb,2,4,9,x\nc,4,3,0,y\n"
NUMBERS = np.array([[1, 2, 3], [2, 4, 9], [4, 3, 0]])
GAPPY = "id,x,y,z\na,1,,3\nb,2,4,9\nc,4,3,0\nd,0,1,NA\ne,1,1,1\n"


def test_labels_stay_as_written(read):
    assert read("id,x\n007,1\n7,2\n1e3,4\nNA,9\n").labels == ("007", "1e3", "7", "NA")


def test_a_frame_without_rows_is_refused(refusal):
    assert "0 items" in refusal(pd.DataFrame(NUMBERS, list("abc"), list("xyz"))[:0])


def test_a_prefix_and_row_numbers(read):
    found = read("id,x\n1,1\n2,2\n3,4\n", prefix="s/")
    assert found.labels == ("s/1", "s/2", "s/3")
    assert found.method["row_numbers"]
    assert "row_numbers" not in read("id,x\n1,1\n2,2\n5,4\n").method
    assert read("x\n1\n2\n4\n", row_numbers=True).distances.tolist() == [1, 3, 2]


def test_a_text_column_is_named_with_the_way_out(read, refusal):
    assert "--exclude 'species'" in refusal(FLOWERS)
    assert read(FLOWERS, exclude="species").distances == pytest.approx(pdist(NUMBERS))


def test_under_hamming_text_is_a_category(read, refusal):
    assert read(FLOWERS, metric="hamming").distances.tolist() == [0.75, 1, 1]
    mixed = "id,p,q\na,1,0\nb,1.0,x\nc,x,x\nd,0,0\n"
    assert read(mixed, metric="hamming").distances.tolist() == [0.5, 1, 0.5, 0.5, 1, 1]
    assert "units" in refusal("id,p,q\nunit,cm,kg\na,1,2\nb,1,3\n", metric="hamming")
    frame = pd.DataFrame({"p": list("xxyy"), "q": list("uvuv")})
    assert read(frame, metric="hamming").distances.tolist() == [0.5, 0.5, 1, 1, 0.5, 0.5]


@pytest.mark.parametrize("columns", ["Sepal.L,Sepal.W", "sepal*", "sepal l, SEPAL_W", ["Sepal.?"]])
def test_choosing_columns(read, columns):
    assert read(FLOWERS, columns=columns).distances == pytest.approx(pdist(NUMBERS[:, :2]))


def test_unknown_names_get_near_matches(refusal):
    assert "Did you mean 'Petal'" in refusal(FLOWERS, columns="Petals")
    assert "Did you mean euclidean" in refusal(FLOWERS, metric="euclidian")


def test_transposing(read):
    found = read(FLOWERS, exclude="species", transpose=True)
    assert found.labels == ("Petal", "Sepal.L", "Sepal.W")
    assert found.distances == pytest.approx(pdist(NUMBERS.T[[2, 0, 1]]))
    assert read(NUMBERS, transpose=True).distances == pytest.approx(pdist(NUMBERS.T))


def test_scaling_drops_and_names_constant_columns(read):
    frame = pd.DataFrame(NUMBERS).assign(flat=0.1)
    found = read(frame, scale="zscore")
    assert found.distances == pytest.approx(pdist(zscore(NUMBERS, ddof=1)))
    assert "'flat'" in found.notes[0]
    assert read(frame, scale="range").distances == pytest.approx(pdist(NUMBERS / [3, 2, 9]))


def test_scaling_tames_any_magnitude(read):
    found = read(NUMBERS * [1e300, 1e-300, 1], scale="zscore")
    assert found.distances == pytest.approx(pdist(zscore(NUMBERS, ddof=1)))


def test_a_column_that_decides_alone_is_named(read):
    frame = pd.DataFrame(NUMBERS, columns=["x", "y", "mass"]) * [1, 1, 100]
    assert "'mass'" in read(frame).notes[0]
    assert "--scale" in read(frame).notes[0]
    assert read(frame, scale="zscore").notes == ()


def test_missing_values(read, refusal):
    assert "row 'a' has no value in column 'y'" in refusal(GAPPY)
    assert "drop-items" in refusal(GAPPY)
    dropped = read(GAPPY, missing="drop-items")
    assert dropped.labels == ("b", "c", "e")
    assert "'a', 'd'" in dropped.notes[0]
    assert read(GAPPY, missing="drop-columns").distances[:2].tolist() == [1, 3]
    assert read(GAPPY, missing="pairwise").distances[0] == pytest.approx((37 * 3 / 2) ** 0.5)
    apart = "id,x,y\na,1,\nb,,2\nc,1,1\n"
    assert "'a' and 'b' share too few columns" in refusal(apart, missing="pairwise")


def test_rows_without_a_direction(refusal):
    assert "'B' is constant" in refusal(
        "n,x,y,z\nA,1,2,3\nB,2,2,2\nC,3,1,2\n", metric="correlation"
    )
    assert "'B' is all zeros" in refusal("n,x,y\nA,1,2\nB,0,0\nC,3,1\n", metric="cosine")


@pytest.mark.parametrize("metric", ["jaccard", "tanimoto", "dice", "sokalsneath", "braycurtis"])
def test_two_empty_rows_are_identical(read, metric):
    assert read("n,x,y\na,0,0\nb,0,0\nc,1,0\n", metric=metric).distances.tolist() == [0, 1, 1]


def test_counts_are_not_turned_into_bits(read, refusal):
    counts = "n,x,y\na,1,0\nb,3,1\n"
    assert "row 'b' has 3 in column 'x'" in refusal(counts, metric="jaccard")
    assert read(counts, metric="tanimoto").distances == pytest.approx([1 - 3 / (1 + 10 - 3)])


def test_fingerprints_as_strings_or_columns(read, refusal):
    bits = np.random.default_rng(0).random((5, 400)) < 0.3
    strings = [f"m{i},{''.join(map(str, row * 1))}" for i, row in enumerate(bits)]
    words = [f"m{i},{','.join(map(str, row))}" for i, row in enumerate(bits)]
    for lines in (["name,fp", *strings], strings, words):
        found = read("\n".join(lines), metric="tanimoto")
        assert found.distances.tolist() == pdist(bits, "jaccard").tolist()
    assert "leading zeros" in refusal("n,fp\na,1010\nb,11\n", metric="jaccard")


def test_every_option_that_changes_distances_changes_the_method(read):
    given = [{}, {"scale": "range"}, {"columns": "x,y"}, {"prefix": "p"}, {"transpose": True}]
    methods = [str(read("id,x,y,z\na,1,2,3\nb,2,4,9\n", **options).method) for options in given]
    assert len(set(methods)) == len(given)


@pytest.mark.parametrize(
    "source",
    [
        "id,x\n" + "a,1\n" * (limits.MAX_ITEMS + 1000) + '"never reached',
        np.zeros((limits.MAX_ITEMS + 1, 1)),
        "a" + ",1" * limits.MAX_COLUMNS,
        f"id,x\n{'a' * (limits.MAX_LABEL + 1)},1\nb,2\n",
        f"{limits.MAX_ITEMS + 1}\na\nb 1\n",
        "id" + ",x" * 900_000 + "\n" + "a,1\n" * 300,
    ],
    ids=["rows", "array", "columns", "label", "PHYLIP", "cells"],
)
def test_limits(read, source):
    with pytest.raises(LimitError, match="limit of"):
        read(source)


def test_the_limit_on_bytes(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10)
    with pytest.raises(LimitError, match="limit of 10 bytes"):
        read(FLOWERS)
