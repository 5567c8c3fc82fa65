import numpy as np
import pandas as pd
import pytest
from scipy.stats import kstest

import dendrograph as dg
from dendrograph.engine.families.relevance import holm
from tests.families.reference import factorial
from tests.real_data import real

LEVELS = {"a": 3, "b": 2, "c": 2, "idle": 4}


def scores(table, parameters="a,b,c,idle", tau=0.1, **options):
    found = dg.families(
        table, parameters=parameters, outcomes="x,y", condition="run", tau=tau, **options
    )
    return {"+".join(row["parameters"]): row for row in found.relevance_rows()}


@pytest.mark.parametrize("planted", ["a", "b", "c"])
def test_the_planted_parameter_ranks_first(planted):
    found = scores(factorial(LEVELS, lambda t: 1.5 ** t[planted], seed=0, noise=0.03))
    assert next(iter(found)) == planted
    assert found[planted]["p_holm"] < 0.01
    assert len(found) == 15


def test_a_planted_interaction_shows_as_a_gain():
    found = scores(factorial(LEVELS, lambda t: 1.5 ** (t.b ^ t.c), seed=0))
    assert max(found["b"]["relevance"], found["c"]["relevance"]) < 0.05
    assert found["b+c"]["gain"] > 0.9
    assert all((row["gain"] or 0) < 0.05 for name, row in found.items() if name != "b+c")


def test_a_weak_parameter_is_found_beside_a_strong_one():
    tables = (factorial(LEVELS, lambda t: 2.0**t.a * 1.05**t.b, seed) for seed in range(10))
    assert all(scores(table, tau=0.05)["b"]["p_holm"] < 0.05 for table in tables)


def test_an_idle_parameter_has_uniform_p_values():
    p = [
        scores(factorial(LEVELS, lambda t: 2.0**t.a, seed, noise=0.06), **options)["idle"]["p"]
        for seed in range(80)
        for options in [{"seed": seed, "order": 1, "permutations": 99}]
    ]
    assert kstest(p, "uniform").pvalue > 0.05


def test_indicators_agree_with_permanova_and_with_the_matrix():
    from skbio.stats.distance import DistanceMatrix, permanova

    table = factorial(LEVELS, lambda t: 1.2**t.a * 1.1**t.b, seed=3, noise=0.05)
    table = table[(table.a + table.c + table.idle) % 5 > 0]  # Blocks of unequal size.
    found = dg.families(
        table, parameters=list(LEVELS), outcomes="x,y", condition="run", tau="0.1,0.2", order=3
    )
    levels, n = pd.DataFrame(found.analysis.design.levels), len(found.items)
    for aggregate in found.analysis.aggregates[:2]:
        shares = aggregate.adjacency.matrix() / len(aggregate.reductions)
        for row in aggregate.relevance:
            blocks = levels.groupby(list(row.parameters)).ngroup().to_numpy()
            k = blocks.max() + 1
            f = permanova(DistanceMatrix(np.sqrt(1 - shares)), blocks, permutations=0)
            r2 = 1 - 1 / (1 + f["test statistic"] * (k - 1) / (n - k))
            same = np.equal.outer(blocks, blocks)
            within, between = shares[same & ~np.eye(n, dtype=bool)].mean(), shares[~same].mean()
            adjusted = 1 - (1 - r2) * (n - 1) / (n - k)
            assert row[1:7] == pytest.approx((k, adjusted, r2, within, between, within - between))


def test_what_is_undefined_is_null_with_a_reason():
    table = factorial({"a": 3, "b": 3}, lambda t: 2.0**t.a, seed=0)
    table["c"], table["same"] = (table.a + table.b) % 3, "one"
    found = scores(table, "a,b,c,same")
    assert (found["a"]["p"], found["a"]["relevance"]) == (None, 1)
    assert "never varies" in found["a"]["reason"]
    assert found["same"]["reason"] == "it has one level"
    assert found["a+b"]["relevance"] is None
    assert scores(table[table.b == 0], "a")["a"]["p"] is None
    whole = scores(table, "a,b", tau=10)["a"]
    assert (whole["relevance"], whole["p"]) == (None, None)
    assert "one clique" in whole["reason"]


def test_nested_parameters_are_named_and_still_tested():
    table = factorial({"a": 4, "b": 4}, lambda t: 2.0**t.a, seed=0)
    table["half"] = table.a // 2
    found = dg.families(table, parameters="a,b,half", outcomes="x,y", condition="run", tau=0.1)
    assert found.report()["nested"] == [["a", "half"]]
    assert found.relevance_rows()[0]["p"] == 0.001


def test_many_parameters_are_scored_up_to_a_stated_order():
    rng = np.random.default_rng(0)
    table = {f"p{i}": rng.integers(0, 2, 30) for i in range(20)} | {"x": rng.uniform(1, 2, 30)}
    options = {"parameters": list(table)[:-1], "outcomes": "x", "tau": 0.1}
    found = dg.families(table, **options)
    assert len(found.relevance()) == 20 + 190
    assert "more than 2 parameters" in found.notes[-1]
    with pytest.raises(dg.InputError, match="--order 9 makes"):
        dg.families(table, **options, order=9)


def test_holm():
    corrected = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.7]))
    assert corrected == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.7], nan_ok=True)


def test_the_buildings_in_any_row_order_and_units():
    table = pd.read_csv(real("experiments/buildings.csv"))
    other = table.sample(frac=1, random_state=0)
    other = other.assign(
        heating_load=other.heating_load * 3.6e6, cooling_load=other.cooling_load / 7
    )
    roles = {"parameters": "shape,height,glazing_area,orientation", "tau": 0.2}
    roles |= {"outcomes": "heating_load,cooling_load", "condition": "glazing_distribution"}
    first, second = (dg.families(each, **roles) for each in (table, other))
    assert [reduction.sizes.size for reduction in first.analysis.reductions] == [5, 4, 4, 5, 4]
    assert len(first.families()) == 10
    assert [
        (row.parameters, round(row.relevance, 3)) for row in first.aggregate().relevance[:5]
    ] == [
        (("shape",), 0.592),
        (("height",), 0.352),
        (("glazing_area",), 0.081),
        (("orientation",), -0.021),
        (("glazing_area", "shape"), 0.991),
    ]
    assert first.family_rows() == second.family_rows()
    assert first.relevance_rows() == second.relevance_rows()
    assert set(first.run.collection.digests) == set(second.run.collection.digests)
