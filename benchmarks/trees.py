"""Reading tree files, scoring their subtrees, and writing trees."""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import rapidtrees

import dendrograph as dg
from benchmarks.measure import Row, best_time, command, process, writing_time
from dendrograph.engine.query import parse_cluster
from dendrograph.engine.trees.contrasts import frequencies, subtree_scores
from dendrograph.engine.trees.newick import subtree_texts

LEAVES = 300
PAIR = "taxon1,taxon2"


def write_sample(path, count, moves=30, seed=0):
    """Write trees like a posterior sample: one tree, with random neighbours swapped in each."""
    rng = random.Random(seed)
    free, children = list(range(LEAVES)), []
    while len(free) > 1:
        children.append([free.pop(rng.randrange(len(free))) for _ in range(2)])
        free.append(LEAVES + len(children) - 1)
    lengths = [f":{rng.expovariate(20):.6e}" for _ in range(5000)]
    with path.open("w") as out:
        for _ in range(count):
            tree = [list(pair) for pair in children]
            for fork in rng.choices(tree, k=moves):
                side, other = rng.getrandbits(1), rng.getrandbits(1)
                if fork[side] >= LEAVES:
                    below = tree[fork[side] - LEAVES]
                    fork[1 - side], below[other] = below[other], fork[1 - side]
            branch, text, stack = rng.choices(lengths, k=2 * LEAVES), [], [2 * LEAVES - 2]
            while stack:
                node = stack.pop()
                if isinstance(node, str):
                    text.append(node)
                elif node < LEAVES:
                    text.append(f"taxon{node}{branch[node]}")
                else:
                    left, right = tree[node - LEAVES]
                    stack += (f"){branch[node]}", right, ",", left, "(")
            out.write("".join(text) + ";\n")


def rapidtrees_counts(path):
    """Count clusters through its snapshots, in batches, since it also fills a distance matrix."""
    counts = Counter()
    with path.open() as lines:
        while trees := list(islice(lines, 200)):
            names = [str(i) for i in range(len(trees))]
            *_, found, presence, clades = rapidtrees.pairwise_rf_with_snapshots_from_newick_iter(
                names, iter(trees), [{}], [0] * len(trees), rooted=True
            )
            held = np.frombuffer(presence, np.uint8).reshape(len(trees), found).sum(axis=0)
            keys = np.frombuffer(clades, f"V{len(clades) // found}")
            counts.update(dict(zip(keys.tolist(), held.tolist(), strict=True)))
    return counts


def plain_frequencies(collection, nodes):
    """Time the definitions on Python's integers as bit sets, and return the frequencies."""
    dag = collection.dag
    members = [1 << item for item in range(dag.items)]
    for subtree in range(collection.subtrees):
        members.append(
            sum(members[u] for u in dag.child[dag.start[subtree] : dag.start[subtree + 1]])
        )
    trees = []
    for place in range(collection.roots.size):
        node, above = (array.tolist() for array in collection.preorder(place))
        parts = [(u >= dag.items) << i for i, u in enumerate(node)]
        for i in range(len(node) - 1, 0, -1):
            parts[above[i]] |= parts[i]
        forks = [(members[u], parts[i]) for i, u in enumerate(node) if u >= dag.items]
        trees.append((forks, dict(zip(node, parts, strict=True))))
    found = []

    def work():
        for node in nodes:
            holder = next(parts for _, parts in trees if node in parts)
            own = [
                u
                for u, bits in holder.items()
                if u >= dag.items and bits | holder[node] == holder[node]
            ]
            c, rows = members[node], []
            for forks, parts in trees:
                shared = sum(parts[u] & -parts[u] for u in own if u in parts)
                lacking = len(own) - shared.bit_count()
                rg = max(
                    (shared & p).bit_count() / ((shared | p).bit_count() + lacking)
                    for _, p in forks
                )
                rs = max((c & m).bit_count() / (c | m).bit_count() for m, _ in forks)
                rows.append((rg == 1, rg, rs == 1, rs))
            found.append(np.average(rows, axis=0, weights=collection.weights))

    return best_time(work, 1), np.array(found)


def reading(path, count, remark=""):
    job = f"Cluster frequencies of {count:,} trees of 300 leaves{remark}"
    repeats = 3 if count < 10**5 else 2
    table = dg.import_trees(path, instances=False).run.clusters
    ours = best_time(lambda: dg.import_trees(path, instances=False), repeats)
    found = []
    peer = best_time(lambda: found.append(rapidtrees_counts(path)), repeats)
    theirs = (n for key, n in found[0].items() if 1 < int.from_bytes(key).bit_count() < LEAVES)
    assert sorted(theirs) == sorted(np.rint(table.frequency[table.size < LEAVES] * count))
    remark = f"{path.stat().st_size / 1e6:,.0f} MB; {len(table):,} clusters"
    yield Row(job, "Python", ours, None, "rapidtrees", peer, "2x", peer >= 2 * ours, remark)
    peer += process(sys.executable, "-c", "import numpy, rapidtrees")[0]
    for name, *rest in (("import", path, "--no-store"), ("frequency", "--trees", path, PAIR)):
        seconds, megabytes = command(name, *rest, repeats=repeats)
        met, remark = peer >= 2 * seconds, f"`{name}`; both include starting Python"
        yield Row(job, "command", seconds, megabytes, "rapidtrees", peer, "2x", met, remark)


def scoring(path):
    collection = dg.import_trees(path, instances=False).run.collection
    nodes = np.random.default_rng(0).choice(collection.subtrees, 30) + LEAVES
    plain, expected = plain_frequencies(collection, nodes.tolist())
    assert np.allclose(subtree_scores(collection, nodes)[:, :, 0], expected)
    ours, peer = best_time(lambda: subtree_scores(collection), 1), plain * collection.subtrees / 30
    job = f"All four contrasts of the {collection.subtrees:,} subtrees of 1,000 trees"
    remark = "the loop is timed on 30 random subtrees and scaled"
    yield Row(job, "Python", ours, None, "bit-set loop", peer, "100x", peer >= 100 * ours, remark)


def tied(folder):
    table = Path(os.environ["DENDROGRAPH_TEST_DATA"], "tables/dili_maccs.csv")
    result = dg.ties(table, metric="hamming", unique=True)
    collection = result.run.collection
    one_each = np.unique(collection.cluster, return_index=True)[1]
    for kind, among in (("cluster", one_each), ("subtree", collection.subtrees)):
        nodes = np.random.default_rng(0).choice(among, 100) + len(result.items)
        asked = [parse_cluster(text) for text in subtree_texts(collection, nodes)]
        seconds = best_time(lambda asked=asked: [frequencies(collection, c) for c in asked]) / 100
        job = f"Four contrasts of a random {kind}, among {collection.subtrees:,} subtrees"
        yield Row(job, "Python", seconds)
    job = f"Write {result.count:,} dendrograms of {len(result.items)} items to a file"
    seconds = writing_time(result.export, folder / "all.nwk")
    rate = result.count / seconds
    yield Row(job, "Python", seconds, target="100,000/s", met=rate >= 1e5, remark=f"{rate:,.0f}/s")


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (1000, 10_000, 100_000):
            write_sample(path := folder / "sample.nwk", count)
            yield from reading(path, count)
            if count == 1000:
                yield from scoring(path)
            if count == 10_000:
                path.write_text(re.sub(r":[^,);]*", "", path.read_text()))
                yield from reading(path, count, ", without lengths")
        path.unlink()
        if "DENDROGRAPH_TEST_DATA" in os.environ:
            yield from tied(folder)
