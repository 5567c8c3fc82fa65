"""Pictures of results. Each function takes matplotlib axes, or makes some, and returns them."""

from dendrograph.plots.cliques import clique_graph
from dendrograph.plots.comparisons import distances, frequencies_against, ties_against_replicates
from dendrograph.plots.contrasts import dendrogram_counts, frequency_by_size, tie_sizes
from dendrograph.plots.facing import face_to_face
from dendrograph.plots.families import aggregate, cut_dendrogram, groups, relevance
from dendrograph.plots.matrices import cooccurrence
from dendrograph.plots.panels import save
from dendrograph.plots.tables import cluster_frequencies, group_sizes
from dendrograph.plots.trees import dendrogram

__all__ = [
    "aggregate",
    "clique_graph",
    "cluster_frequencies",
    "cooccurrence",
    "cut_dendrogram",
    "dendrogram",
    "dendrogram_counts",
    "distances",
    "face_to_face",
    "frequencies_against",
    "frequency_by_size",
    "group_sizes",
    "groups",
    "relevance",
    "save",
    "tie_sizes",
    "ties_against_replicates",
]
