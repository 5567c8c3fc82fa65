import numpy as np
import pandas as pd
import pytest

from tests.definitions import tree
from tests.ties.exhaustive import on_a_line
from tests.ties.test_known_cases import IRIS


@pytest.fixture
def line(tmp_path):
    on_a_line(0, 1, 2, 3).to_csv(tmp_path / "line.csv")
    return tmp_path / "line.csv"


def test_the_main_job(command, graph):
    assert command("ties", IRIS).out.startswith("64 dendrograms of 150 items.\n137 clusters")
    [row] = command("frequency", "setosa1,setosa18", "--format", "json").json
    assert (row["collection"], row["f_s"]) == ("iris-euclidean-average", 1)
    query = "MATCH (:Collection)-[:HAS_DENDROGRAM]->(d) RETURN count(d) AS n"
    assert command("cypher", query, "--format", "json").json == [{"n": 64}]


def test_json_has_the_fixed_fields(command, graph, line):
    found = command("ties", line, "--name", "four", "--format", "json").json
    expected = {"name": "four", "items": 4, "dendrograms": "3", "exact": True, "stored": 3}
    assert found.items() >= expected.items()
    assert (found["clusters"][0]["members"], found["clusters"][0]["f_s"]) == (list("ABCD"), 1)


def test_an_estimate_is_marked_when_printed_and_when_stored(command, graph, tmp_path):
    bits = pd.DataFrame(np.random.default_rng(5).integers(0, 2, (12, 5))).rename("i{}".format)
    bits.add_prefix("bit").to_csv(tmp_path / "bits.csv")
    arguments = "ties", tmp_path / "bits.csv", "--linkage", "complete", "--budget", 1
    assert "An estimate: about" in command(*arguments, "--no-store").out
    found = command(*arguments, "--format", "json").json
    low, high = map(int, found["dendrograms_interval"])
    assert not found["exact"]
    assert low <= int(found["dendrograms"]) <= high
    cluster = found["clusters"][-1]
    [row] = command("frequency", ",".join(cluster["members"]), "--format", "json").json
    assert (row["exact"], row["f_s_interval"]) == (False, cluster["f_s_interval"])


def test_random_weighting_is_stored_as_its_own_kind(command, graph, line):
    assert "Random tie-breaks" in command("ties", line, "--weighting", "random").out
    assert graph.cypher("MATCH (c:Collection) RETURN c.kind AS kind")["kind"][0] == "random_ties"


def test_newick_has_every_dendrogram_with_heights(command, line):
    lines = command("ties", line, "--no-store", "--newick", "-").out.splitlines()
    trees = {tree(text.removeprefix("[&R] ")) for text in lines}
    assert trees == set(map(tree, ["((A,B),(C,D))", "((A,(B,C)),D)", "(A,((B,C),D))"]))
    assert all(":1" in text for text in lines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,x,y\na,1,2\nb,,3\nc,4,5\n", "--missing"),
        ("item,x,y\na,1,2\nb,two,3\nc,4,5\n", "two"),
        ("item,x,y\na,1,2\na,2,3\nc,4,5\n", "'a'"),
    ],
)
def test_bad_input_gets_one_message_and_stores_nothing(command, graph, tmp_path, text, cause):
    (tmp_path / "bad.csv").write_text(text)
    code, out, err = command("ties", tmp_path / "bad.csv")
    assert (code, out, err.count("Error")) == (2, "", 1)
    assert cause in err
    assert graph.collections().empty
