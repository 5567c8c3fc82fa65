import pytest

from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import cluster_id, item_digest, subtree_digest
from dendrograph.engine.naming import UNDEFINED, answer_in, resolve
from dendrograph.engine.query import parse_cluster
from tests.definitions import tree

TWINS = {"b": "a", "c": "a"}


def resolved(text, labels, same_as=None):
    return resolve(parse_cluster(text), labels, same_as or {})


def test_identities_never_change():
    assert subtree_digest(map(item_digest, "ab")).hex() == "376767e80d95a92acfbadb167d1ffc56"
    assert cluster_id("ab") == "3410896582364350353-2987793719341034029"


def test_space_and_underscore_meet_and_it_is_said():
    found = resolved("Homo sapiens,Pan", ["Homo_sapiens", "Pan"])
    assert found.query.labels == ("Homo_sapiens", "Pan")
    assert found.notes == ("Read 'Homo sapiens' as Homo_sapiens.",)


def test_a_label_as_written_wins():
    assert resolved("a b,c", ["a b", "a_b", "c"]).query.labels == ("a b", "c")


@pytest.mark.parametrize(
    ("text", "labels"), [("a b_c,d", ["a b c", "a_b_c", "d"]), ("a b,a_b", ["a_b", "c"])]
)
def test_an_ambiguous_label_is_never_guessed(text, labels):
    found = resolved(text, labels)
    assert found.query is None and len(found.missing) == 1


@pytest.mark.parametrize(
    ("text", "whole"),
    [("a,b", "(a,b,c)"), ("((a,b),c)", "(a,b,c)"), ("((b,d),(e,c))", "(((a,b,c),d),e)")],
)
def test_a_split_class_is_widened(text, whole):
    found = resolved(text, "abcde", TWINS)
    assert tree(str(found.whole)) == tree(whole)
    assert "splits the identical items a, b, c" in found.notes[0]


def test_a_widened_set_stays_a_set():
    assert str(resolved("b,d", "abcde", TWINS).whole) == "a,b,c,d"


@pytest.mark.parametrize("text", ["a,b,c,d", "((a,b,c),d)", "d,e"])
def test_a_class_that_is_whole_or_untouched_needs_no_note(text):
    assert resolved(text, "abcde", TWINS)[1:] == ((), None, ())


def test_a_dropped_label_is_missing_and_its_class_stands_in():
    found = resolved("b,d", "ade", TWINS)
    assert (found.query, found.missing, str(found.whole)) == (None, ("b",), "a,d")
    assert resolved("b,c", "ade", TWINS).whole is None


def test_an_unknown_label_is_an_error_with_near_matches():
    with pytest.raises(InputError, match=r"Unknown item Setosa1\. Did you mean setosa1\?"):
        answer_in(parse_cluster("Setosa1,x"), ["setosa1", "x"], {}, lambda _: UNDEFINED)
