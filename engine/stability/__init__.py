"""Scores of a reference dendrogram's clusters over replicates."""
