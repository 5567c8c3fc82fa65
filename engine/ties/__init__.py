"""The tie forest: every dendrogram that tied distances allow, counted without listing.

`docs/tie-method.md` has the method and its words. A run, which `loaders.ties.run` leads, passes:

1. `stepwise`, which makes the forced merges and leaves a `core`;
2. `sweep`, which records the core's alternatives;
3. `packed`, which makes a circuit of that record, and counts and lists from it;
4. `tally`, which gives the `forest` its table of clusters. `scoring` answers later questions.

`stepwise.search` and `random_breaks` take the place of steps 2 to 4 for linkages that are not
reducible, and for random weighting.
"""
