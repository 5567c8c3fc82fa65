"""A result that holds a tie forest."""

import dendropy
import numpy as np
import pandas as pd
import pytest

from dendrograph import import_trees, ties
from dendrograph.engine.errors import LimitError
from tests import definitions
from tests.definitions import tree, trees_of

LINE = pd.DataFrame({"x": [0, 1, 2, 3]}, index=list("ABCD"))
EVERY = [tree(text) for text in ("((A,B),(C,D))", "((A,(B,C)),D)", "(A,((B,C),D))")]


@pytest.mark.parametrize("schema", ["newick", "nexus"])
def test_every_dendrogram_is_written_with_its_heights(schema, tmp_path):
    ties(LINE).export(tmp_path / "all", schema)
    assert trees_of(import_trees(tmp_path / "all").run.collection) == dict.fromkeys(EVERY, 1)
    read = dendropy.TreeList.get(path=tmp_path / "all", schema=schema)
    assert [(g.is_rooted, g.max_distance_from_root()) for g in read] == [(True, 2)] * 3


def test_its_subtrees_samples_and_consensus():
    result = ties(LINE)
    for row in result.cluster_rows(contrasts=True):
        expected = definitions.frequencies(tree(row["subtree"]), EVERY)
        assert [row[f] for f in ("f_g", "f_rg", "f_s", "f_rs")] == pytest.approx(expected)
    assert {tree(g.to_newick()) for g in result.sample(40)} == set(EVERY)
    assert len(result.sample(40)) == 40
    assert result.consensus().to_newick() == "(A:2,(B:1,C:1):1,D:2);"


def test_too_many_to_write_are_refused_but_can_be_summed_up(tmp_path):
    result = ties(pd.DataFrame(np.eye(25), index=[f"i{i}" for i in range(25)]), observations=True)
    with pytest.raises(LimitError, match="--sample"):
        result.export(tmp_path / "all.nwk")
    assert not list(tmp_path.iterdir())
    assert result.consensus().parent.size == 26
    result.export(tmp_path / "one.nex", representative=True)
    assert "f_rs_interval" in (tmp_path / "one.nex").read_text()
