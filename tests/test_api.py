"""What holds for the whole public API."""

import inspect

import pytest

import dendrograph as dg
from dendrograph.api.comparison import Comparison
from dendrograph.api.families import Families
from dendrograph.api.stability import Stability
from dendrograph.api.survey import Survey


def public_callables():
    named = [getattr(module, name) for module in (dg, dg.plots) for name in module.__all__]
    for owner in (*named, Comparison, Families, Stability, Survey):
        if inspect.isfunction(owner):
            yield owner
        elif inspect.isclass(owner) and not issubclass(owner, Exception):
            yield owner
            for name, method in inspect.getmembers(owner, inspect.isroutine):
                if not name.startswith("_") and not hasattr(tuple, name):
                    yield method


def test_every_public_function_class_and_method_has_an_example_that_is_run(pytestconfig):
    collected = [path.replace("/", ".") + "." for path in pytestconfig.getini("testpaths")]
    lacking = [
        each.__qualname__
        for each in public_callables()
        if ">>>" not in (each.__doc__ or "")
        or "+SKIP" in each.__doc__
        or not each.__module__.startswith(tuple(collected))
    ]
    assert lacking == []


def test_a_misspelt_option_is_named_with_the_nearest():
    for function in (dg.ties, dg.stability, dg.survey, dg.representatives):
        with pytest.raises(TypeError, match="no option 'metrc'\\. Did you mean metric"):
            function([0, 1, 2], metrc="hamming")


def test_a_sample_does_not_call_its_clusters_certain():
    shown = repr(dg.stability([0, 1, 9, 10], noise=0.01, replicates=5))
    assert shown.endswith("in a sample; 3 of 3 clusters are in every draw>")


def test_misuse_of_a_graph_is_named(graph):
    graph.add(dg.import_trees("((a,b),c);"))
    with pytest.raises(dg.InputError, match="A str cannot be stored"):
        graph.add("trees.nwk")
    with pytest.raises(dg.InputError, match="names no collection"):
        graph.frequency("a,b", within=[])
    graph.close()
    with pytest.raises(dg.DatabaseError, match="closed"):
        graph.collections()
