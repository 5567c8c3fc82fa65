"""The sweep that records every tied dendrogram of a reducible linkage as a circuit.

`running` sizes the arrays and `driver` is the main loop. The state is `clusters` and `worlds`, and
the record is the `tape`. `levels` finds the next patch, and `plans` its ties in each world. A tie's
endings come from `groups` and `covers`, or else from `draws`, and are kept in `outcomes`. `nursery`
decides which of the worlds that follow are kept.

A *row* is one of the core's clusters, and never changes. A *slot* holds a cluster that is alive in
some world, and is used again once it is not. Weights are logarithms of numbers of forests.

Each structure is a named tuple of a few arrays, since every further array slows compilation.
Constants such as ROW or MASS name the rows of those arrays.
"""
