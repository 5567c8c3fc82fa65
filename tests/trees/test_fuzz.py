"""Whatever the text, the parsers give an answer or an `InputError`. FUZZ_CASES makes a long run."""

import os
import random

import pytest

from dendrograph import InputError, import_trees
from dendrograph.engine.errors import LimitError
from dendrograph.engine.query import parse_cluster
from dendrograph.loaders.trees import limits, sources
from tests.definitions import newick, random_tree, tree, trees_of

CASES = int(os.environ.get("FUZZ_CASES", 300))
SEEDS = [
    b"((a:1.5,'b''c':2e-3)90:1,[x]d:0.25);\n[&U][&W 1/2](a,('b''c'),d)[0.5];\n",
    b"#NEXUS\nbegin taxa; taxlabels a b 'c d';end;\nbegin trees; translate 1 a,2 b,3 'c d';\n"
    b"tree t [&p=1] = [&R] ((1:[&r=1]1,2:1):1,3:2);\nutree u=(1,2,3);end;",
    b'# labels: ["a", "b", "c"]\n# [&W 2]\n0 1 1 2\n2 3 4 3\n',
    b"\x93NUMPY\x01\x00;\x00{'descr': '|u1', 'fortran_order': False, 'shape': (1, 4), }\0\1\1\2",
]
PIECES = [
    *(bytes([c]) for c in b"()[],:;'\"= \n\r#&*_.-e019a\0\xff"),
    b"tree ",
    b"\xc3\xa9",
    b"nan",
]


def mutated(text, rng):
    for _ in range(rng.randint(1, 4)):
        begin, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        piece = rng.choice(
            [b"", *rng.choices(PIECES, k=3), text[other : other + rng.randint(1, 12)]]
        )
        text = text[:begin] + piece + text[begin + rng.choice([0, 0, 1, 1, 2, 5, 999]) :]
    return text


def outcome(path, options):
    try:
        return import_trees(path, **options)
    except InputError:
        return None


def test_damaged_files_are_refused_or_read_alike_in_any_chunks(tmp_path, monkeypatch):
    rng, path, out, read = random.Random(0), tmp_path / "in", tmp_path / "out", 0
    for _ in range(CASES):
        path.write_bytes(text := mutated(rng.choice(SEEDS), rng))
        options = rng.choice([{}, {"rooted": False}, {"common_items": True}, {"instances": False}])
        results = []
        for chunk in (rng.randint(3, 40), 1 << 20):
            monkeypatch.setattr(sources, "CHUNK_BYTES", chunk)
            results.append(outcome(path, options))
        small, whole = (result and trees_of(result.run.collection) for result in results)
        assert small == whole, text
        if whole:
            results[1].export(out, rng.choice(["newick", "nexus"]))
            assert trees_of(import_trees(out).run.collection) == whole, text
            read += 1
    assert CASES / 20 < read < CASES / 2


def test_a_damaged_cluster_is_refused_or_can_be_written_and_read_again():
    rng = random.Random(0)
    for _ in range(10 * CASES):
        seed = rng.choice([b"((a:1,'b''c')90,[x]d,(e,f));", b"a, 'b,c' ,d e"])
        text = mutated(seed, rng).decode(errors="surrogateescape")
        try:
            query = parse_cluster(text)
        except InputError:
            continue
        assert all(query.labels) and len(set(query.labels)) == len(query.labels) > 1, text
        again = parse_cluster(str(query).encode().decode())
        assert sorted(again.labels) == sorted(query.labels), text
        assert not query.parts or len(again.labels) == 2 or again == query, text


def test_any_labels_are_read_as_written():
    rng = random.Random(0)
    for _ in range(CASES // 5):
        labels = {
            "".join(rng.choices("()[],:;'\"= \n#_aé\t\\", k=rng.randint(1, 9))) for _ in range(6)
        }
        g = random_tree(sorted(labels), rng, 3)
        assert tree(newick(g)) == g
        assert trees_of(import_trees(f"[&R]{newick(g)};").run.collection) == {g: 1}


def test_branch_lengths_are_the_floats_that_python_reads():
    rng = random.Random(0)
    values = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30) for _ in range(5 * CASES)]
    texts = [format(value, rng.choice(["", ".6e", ".20E", ".3g", "+.17g"])) for value in values]
    texts += ["0", "5.", ".5", "0.00417596832047934137", "1e-400", "9007199254740992"]
    result = import_trees("".join(f"(a,b):{text};" for text in texts))
    assert [i.lengths[0] for i in result.run.collection.instances] == list(map(float, texts))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(" * (limits.MAX_NESTING + 2) + "a);", "nest deeper"),
        ("(" + "a," * limits.MAX_NODES + "a);", "nodes"),
        ("(a," + "b" * 1001 + ");", "label is longer"),
        ("(a," + "b" * 100_000 + ");", "label is longer"),
        (f"({','.join(map(str, range(30_001)))});", "30,000 items"),
        ("(a,b);" * 11, "10 trees"),
        ("(a,b);[" + " " * (1 << 23) + "];", "no semicolon"),
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused(text, message, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TREES", 10)
    monkeypatch.setattr(limits, "MAX_STATEMENT", 1 << 22)
    with pytest.raises(LimitError, match=message):
        import_trees(text)


@pytest.mark.parametrize(
    "cluster", ["a,''", "('',b)", "a,\udcff", "a,'b" + "''" * 99, "a" + " " * 10**6], ids=range(5)
)
def test_clusters_that_fuzzing_found(cluster):
    with pytest.raises(InputError):
        parse_cluster(cluster)
