"""Agglomeration from the definitions, in exact arithmetic, trying every pair at the minimum."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

import dendrograph as dg
from tests.definitions import leaves, trees_of

SQUARED = ("ward", "centroid", "median")


def shares(g, halving):
    """The weight of each item in a cluster's centre. Identical items weigh alike."""
    if isinstance(g, str) or not halving:
        return dict.fromkeys(leaves(g), Fraction(1, len(leaves(g))))
    return {x: w / len(g) for child in g for x, w in shares(child, halving).items()}


def linkage_distance(d, linkage, a, b):
    """For the last three linkages this is the square, from the squares of `d`."""
    if linkage in ("single", "complete"):
        across = [d[x][y] for x in leaves(a) for y in leaves(b)]
        return min(across) if linkage == "single" else max(across)
    u, v = (shares(g, linkage in ("weighted", "median")) for g in (a, b))

    def mean(p, q, power):
        return sum(p[x] * q[y] * d[x][y] ** power for x in p for y in q)

    if linkage not in SQUARED:
        return mean(u, v, 1)
    centres = mean(u, v, 2) - mean(u, u, 2) / 2 - mean(v, v, 2) / 2
    return centres * (Fraction(2 * len(u) * len(v), len(u) + len(v)) if linkage == "ward" else 1)


def box_distance(points, a, b):
    p, q = (np.mean([points[x] for x in leaves(g)], axis=0) for g in (a, b))
    return min(max(abs(p - q) / abs(p)), max(abs(p - q) / abs(q)))


def classes(d):
    rows = {}
    for label, row in d.items():
        rows.setdefault(tuple(row.values()), []).append(label)
    return frozenset(same[0] if len(same) == 1 else frozenset(same) for same in rows.values())


def chances(start, distance):
    """Return each dendrogram, with its chance when every tie is broken fairly."""
    distance = cache(distance)

    @cache
    def finish(forest):
        if len(forest) == 1:
            return {next(iter(forest)): Fraction(1)}
        pairs = {frozenset(pair): distance(*pair) for pair in combinations(forest, 2)}
        least = min(pairs.values())
        tied = [pair for pair, value in pairs.items() if value == least]
        found = {}
        for pair in tied:
            for tree, chance in finish(forest - pair | {pair}).items():
                found[tree] = found.get(tree, 0) + chance / len(tied)
        return found

    return finish(start)


def dendrograms(matrix, linkage, digits=None):
    d = {x: {y: Fraction(str(value)) for y, value in row.items()} for x, row in matrix.items()}

    def distance(a, b):
        value = linkage_distance(d, linkage, a, b)
        if digits is None:
            return value
        value = math.sqrt(value) if linkage in SQUARED else value
        return math.floor(value * 10**digits * (1 + 1e-9) + 0.5)

    return chances(classes(d), distance)


def tie_heavy(rng, most=8, values=None):
    """A matrix with few distinct distances, and now and then identical items."""
    labels = list("abcdefghijkl"[: rng.randint(3, most)])
    if values or rng.random() < 0.5:
        values = values or rng.choice(
            [(1, 2), (1, 2, 3), (2, 3, 3, 4), (0.1, 0.2, 0.3), (0, 1, 1, 2)]
        )
        upper = np.triu([[rng.choice(values) for _ in labels] for _ in labels], 1)
        return pd.DataFrame(upper + upper.T, labels, labels)
    points = np.array([[rng.randint(0, 2) for _ in range(3)] for _ in labels])
    return pd.DataFrame(abs(points[:, None] - points).sum(axis=2), labels, labels)


def on_a_line(*places):
    return pd.DataFrame({"x": places}, index=list("ABCDEFGHIJKLMNOP"[: len(places)]))


def equidistant(items):
    labels = [f"i{i:02}" for i in range(items)]
    return pd.DataFrame(1 - np.eye(items), labels, labels)


def ties_of(matrix, **options):
    return dg.ties(matrix, distances=True, **options)


def listed(result):
    return set(trees_of(result.run.collection))
