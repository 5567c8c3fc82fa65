"""Tie forests in the graph."""

from pathlib import Path

import numpy as np
import pytest

from dendrograph import InputError, ties
from tests.graph.runs import census, value
from tests.graph.test_storing import assert_same_run

IRIS = Path(__file__).parents[2] / "examples" / "iris.csv"


def test_iris_is_stored_whole_with_its_ties(graph, command):
    result = ties(IRIS)
    name = graph.add(result)
    assert value(graph, "RETURN COUNT { (:Collection)-[:HAS_DENDROGRAM]->() }") == 64
    assert_same_run(graph.load(name).run, result.run)
    rows = [line.split()[:3] for line in command("show", name).out.splitlines()]
    assert ["0.1573", "3", "2,2,1"] in rows
    for cluster in ("setosa1,setosa18,setosa41", "((setosa3,setosa48),setosa4)"):
        [row], expected = graph.frequency_rows(cluster), result.frequency_row(cluster)
        assert all(row[key] == pytest.approx(wanted) for key, wanted in expected.items())
        assert 0 < row["f_s"] <= row["f_rs"]
    assert graph.check() == []
    graph.delete(name)
    assert census(graph) == {}


def test_a_sample_is_stored_and_the_forest_still_answers_exactly(graph, monkeypatch):
    monkeypatch.setattr("dendrograph.engine.ties.forest.SAMPLE_DENDROGRAMS", 50)
    result = ties(np.eye(14))
    name = graph.add(result)
    about = graph.show(name)
    assert (about["dendrograms"], about["complete"]) == ("7905853580625", False)
    a, b, c = result.items[:3]
    [row] = graph.frequency_rows(f"(({a},{b}),{c})")
    assert (row["f_g"], row["f_s"]) == pytest.approx((1 / (25 * 23), 3 / (25 * 23)))
    assert "f_g_interval" not in row and "f_rs_interval" not in row
    bare = "MATCH (:Collection)-[h:HAS_SUBTREE]->() WHERE h.low IS NULL RETURN count(h)"
    assert value(graph, bare) == 0 and graph.check() == []
    with pytest.raises(InputError, match="cannot hold"):
        graph.add(result, store_all=True)


def test_random_tie_breaks_never_pass_for_the_frequency(graph, command):
    result = ties(np.arange(4.0)[:, None], weighting="random")
    name, pair = graph.add(result), ",".join(result.items[:2])
    assert graph.frequency_rows(pair)[0]["kind"] == "random_ties"
    for line in (("frequency", pair), ("show", name), ("clusters", name)):
        assert "break ties at random" in command(*line).out
    assert "a sample of 3" in command("list").out
