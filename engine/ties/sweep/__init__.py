"""The sweep that records every tied dendrogram of a reducible linkage as a circuit."""
