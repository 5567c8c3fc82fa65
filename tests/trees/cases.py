"""Trees for tests, as the nested sets of `tests.definitions`."""

from tests.definitions import leaves, parts, random_tree


def swapped(g, old, new):
    if g == old:
        return new
    return g if isinstance(g, str) else frozenset(swapped(child, old, new) for child in g)


def all_binary_trees(labels):
    trees = [labels[0]]
    for label in labels[1:]:
        trees = [
            swapped(g, old, frozenset([old, label]))
            for g in trees
            for old in in_order(parts(g) | leaves(g))
        ]
    return trees


def in_order(nodes):
    return sorted(nodes, key=lambda node: sorted(leaves(node)))


def related_trees(rng, most=8, items=None):
    """Return trees that differ in some branches, so that clusters are certain, common and rare."""
    widest = rng.choice([2, 2, 4])
    trees = [random_tree("abcdefghijkl"[: items or rng.randint(2, 12)], rng, widest)]
    for _ in range(rng.randint(most // 2, most)):
        g = rng.choice(trees)
        old = rng.choice(in_order(parts(g)))
        trees.append(swapped(g, old, random_tree(sorted(leaves(old)), rng, widest)))
    return trees


def ladder(leaves):
    return "(" * (leaves - 1) + "t0," + "),".join(f"t{i}" for i in range(1, leaves)) + ");"


def pruned(g, kept):
    if isinstance(g, str):
        return g if g in kept else None
    children = {pruned(child, kept) for child in g} - {None}
    return frozenset(children) if len(children) > 1 else next(iter(children), None)


def splits(g):
    """Return what is left of a tree without its root: the two sides of every branch."""
    sides = map(leaves, parts(g) | leaves(g))
    return frozenset(frozenset([side, leaves(g) - side]) for side in sides)
