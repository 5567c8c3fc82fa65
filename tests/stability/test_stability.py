"""`stability` from Python and from the command line."""

from collections import Counter
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import dendrograph as dg
from tests import definitions
from tests.stability.test_scores import labels, scipy_clusters


def frame(values):
    return pd.DataFrame(values, index=labels(len(values))).rename(columns="c{}".format)


SMOOTH = frame(np.random.default_rng(0).normal(size=(16, 12)) + np.arange(16)[:, None] // 4)
COARSE = frame(np.random.default_rng(0).integers(2, size=(12, 6)))


def scipy_loop(table, count, metric="euclidean", method="average", seed=0):
    """Count clusters over the resamples that docs/stability.md says are drawn."""
    found, columns = Counter(), table.shape[1]
    for row in np.random.default_rng([seed, crc32(b"bootstrap"), 0]).random((count, columns)):
        resampled = table.to_numpy()[:, (row * columns).astype(int)]
        found.update(scipy_clusters(linkage(pdist(resampled, metric), method), table.index))
    return {cluster: times / count for cluster, times in found.items()}


def by_members(rows, column="f_s"):
    return {frozenset(row["members"]): row[column] for row in rows}


@pytest.mark.parametrize(
    ("metric", "method"),
    [("euclidean", "ward"), ("correlation", "average"), ("euclidean", "centroid")],
)
def test_without_ties_the_bootstrap_is_a_scipy_loop(metric, method):
    found = dg.stability(SMOOTH, bootstrap=200, metric=metric, linkage=method, seed=3)
    expected = scipy_loop(SMOOTH, 200, metric, method, seed=3)
    assert by_members(found.cluster_rows()) == expected
    reference = scipy_clusters(linkage(pdist(SMOOTH, metric), method), SMOOTH.index)
    assert by_members(found.support_rows()) == pytest.approx(
        {c: expected.get(c, 0) for c in reference}
    )


def test_a_seed_of_several_words_draws_as_documented():
    found = dg.stability(SMOOTH, bootstrap=20, seed=2**70 + 5)
    assert by_members(found.cluster_rows()) == scipy_loop(SMOOTH, 20, seed=2**70 + 5)


def test_with_ties_row_order_moves_that_loop_and_not_us():
    shuffled = COARSE.sample(frac=1, random_state=1)
    assert scipy_loop(COARSE, 100) != scipy_loop(shuffled, 100)
    schemes = {"bootstrap": 100, "jackknife": 40, "noise": 0.1, "linkages": "single,ward"}
    first, second = (
        dg.stability(t, **schemes, subsample=20, multiscale=20) for t in (COARSE, shuffled)
    )
    assert len(first.collections) == 5
    for scheme in first.collections:
        assert first.support_rows(scheme) == second.support_rows(scheme)


def test_ties_are_broken_fairly_and_not_by_label():
    line = frame(np.repeat([[0], [1], [2]], 4, axis=1))
    rows = dg.stability(line, bootstrap=20_000).support_rows()
    pairs = [row for row in rows if row["size"] == 2]
    assert [row["ties_f_s"] for row in pairs] == [0.5, 0.5]
    assert [row["in_reference"] for row in pairs] == [True, False]
    assert [row["f_s"] for row in pairs] == pytest.approx([0.5, 0.5], abs=0.012)


def test_the_four_frequencies_are_their_definitions():
    found = dg.stability(SMOOTH.iloc[:8], jackknife=30)
    weighted = definitions.trees_of(found.run.collection)
    trees = [tree for tree, weight in weighted.items() for _ in range(int(weight))]
    (reference,) = definitions.trees_of(found.ties.run.collection)
    parts = {definitions.leaves(part): part for part in definitions.parts(reference)}
    for row in found.support_rows():
        expected = definitions.frequencies(parts[frozenset(row["members"])], trees)
        assert [row[f] for f in ("f_g", "f_rg", "f_s", "f_rs")] == pytest.approx(expected)


def test_noise_is_absolute_or_relative_and_comes_before_scaling():
    line = frame([[1000], [1001], [1010], [1100]])
    pair = frozenset(labels(2))
    for noise, low, high in ((0.5, 1, 1), ("0.05%", 1, 1), ("5%", 0.1, 0.5), (50, 0.1, 0.5)):
        found = dg.stability(line, noise=noise, scale="range", replicates=200)
        assert low <= by_members(found.support_rows())[pair] <= high


def test_a_grid_without_ties_is_exact():
    found = dg.stability(SMOOTH, metrics="euclidean,cityblock", linkages=["single", "complete"])
    methods = [(m, k) for m in ("cityblock", "euclidean") for k in ("complete", "single")]
    expected = Counter(
        c for m, k in methods for c in scipy_clusters(linkage(pdist(SMOOTH, m), k), SMOOTH.index)
    )
    assert by_members(found.cluster_rows()) == {c: times / 4 for c, times in expected.items()}
    assert (found.run.kind, found.exact) == ("swept", True)
    assert [tuple(i.details.values()) for i in found.run.collection.instances] == methods
    assert not dg.stability(COARSE, linkages="single,complete").exact


def test_a_matrix_takes_noise_linkages_and_subsamples():
    matrix = squareform(pdist(SMOOTH))
    found = dg.stability(matrix, distances=True, noise=1e-9, linkages="average", subsample=20)
    for scheme in ("noise", "grid"):
        assert set(by_members(found.support_rows(scheme)).values()) == {1}
    assert by_members(found.support_rows(), "jaccard")[frozenset(found.items)] == 1


def test_unique_keeps_the_scaling_of_the_whole_table():
    table = pd.concat(
        [SMOOTH, *(SMOOTH.iloc[:1].rename(index={"000": f"x{i}"}) for i in range(30))]
    )
    found = dg.stability(table, unique=True, scale="zscore", noise=1e-9)
    assert found.items == tuple(SMOOTH.index)
    assert set(by_members(found.support_rows()).values()) == {1}


def test_planted_groups_score_high_and_the_scores_go_on_the_tied_collection():
    table = frame(
        np.random.default_rng(2).normal(size=(12, 30)) + 3 * (np.arange(12)[:, None] // 6)
    )
    found = dg.stability(table, multiscale=200, subsample=50, groups=2)
    assert (found.run.kind, list(found.collections)) == ("ties", ["ties"])
    for score in ("au", "jaccard", "group_jaccard", "consensus"):
        values = by_members(found.cluster_rows(), score)
        assert values[frozenset(labels(6))] == 1
        assert values == by_members(found.support_rows(), score)
    assert min(by_members(found.support_rows(), "au").values()) < 0.9


@pytest.mark.parametrize("metric", ["correlation", "cosine", "jensenshannon"])
def test_undefined_resamples_are_drawn_again_and_counted(metric):
    table = frame([[0, 0, 2], [1, 2, 3], [3, 1, 1], [0, 5, 1]])
    found = dg.stability(table, metric=metric, bootstrap=50)
    assert found.run.collection.total == 50
    assert any("drawn again" in note for note in found.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bootstrap": -1}, "--bootstrap takes a count"),
        ({"noise": "much"}, "--noise takes a standard deviation"),
        ({"noise": 0}, "--noise takes a standard deviation"),
        ({"noise": 1, "metric": "hamming"}, "compares categories"),
        ({"columns": "c1"}, "has 1 column"),
        ({"replicates": 500}, "as in --bootstrap 500"),
        ({"groups": 3}, "needs --subsample"),
        ({"subsample": 5, "groups": 14}, "too few"),
        ({"linkages": "wards"}, "Unknown linkage"),
        ({"metrics": "cosine,taxi"}, "Unknown --metric"),
        ({"metric": "mahalanobis"}, "Use --jackknife"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(dg.InputError, match=message):
        dg.stability(SMOOTH, **options)


def test_too_many_replicates_are_refused_before_they_start():
    with pytest.raises(dg.InputError, match="Ask for at most"):
        dg.stability(np.random.default_rng(0).random((500, 2)), bootstrap=100_000)


def test_the_command_stores_each_scheme_once(command, graph, tmp_path):
    SMOOTH.to_csv(file := tmp_path / "smooth.csv")
    schemes = ("--bootstrap", 40, "--noise", "5%", "--subsample", 20)
    asked = ("stability", file, *schemes, "--name", "s")
    answer = command(*asked, "--format", "json").json
    assert (answer["name"], answer["others"][0]["name"]) == ("s", "s-noise")
    assert "40 bootstrap replicates" in command(*asked).out
    stored = graph.cypher(
        "MATCH (c:Collection) RETURN c.name AS name, c.kind AS kind ORDER BY name"
    )
    assert stored.values.tolist() == [
        ["s", "resampled"],
        ["s-noise", "resampled"],
        ["s-ties", "ties"],
    ]
    row = answer["clusters"][0]
    in_graph = graph.frequency(row["members"], within=["s"])
    assert in_graph["f_s"].tolist() == pytest.approx([row["f_s"]])
    assert by_members(graph.load("s-ties").cluster_rows(), "jaccard") == by_members(
        answer["clusters"], "jaccard"
    )
    assert len(graph.load("s").run.collection.instances) == 40


def test_python_stores_every_scheme_or_none(graph):
    found = dg.stability(SMOOTH[:5], bootstrap=3, subsample=3)
    graph.add(dg.import_trees("((a,b),c);"), "taken-ties")
    with pytest.raises(dg.InputError, match="taken-ties"):
        graph.add(found, "taken")
    assert graph.add(found, "s") == "s"
    assert sorted(graph.collections().name) == ["s", "s-ties", "taken-ties"]


def test_the_command_writes_the_consensus_matrix(command, tmp_path):
    SMOOTH.to_csv(file := tmp_path / "smooth.csv")
    out = tmp_path / "consensus.tsv"
    asked = ("--subsample", 30, "--groups", 3, "--consensus-matrix", out, "--no-store")
    assert "group_jaccard_interval" in command("stability", file, *asked, "--format", "tsv").out
    expected = dg.stability(SMOOTH, subsample=30).consensus_matrix(3)
    np.testing.assert_allclose(pd.read_csv(out, sep="\t", index_col=0), expected)
