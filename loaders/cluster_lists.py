"""A file of clusters, one a line."""

from dendrograph.engine.errors import InputError
from dendrograph.engine.query import Query, parse_cluster
from dendrograph.loaders.text import FilePath, read_text, shown


def read_clusters(path: FilePath) -> list[Query]:
    """Read sets and Newick subtrees. Blank lines are skipped."""
    queries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip(" \t,"):
            try:
                queries.append(parse_cluster(line.strip().removeprefix("[&R]")))
            except InputError as error:
                raise InputError(f"{shown(path)}, line {number}: {error}") from None
    if not queries:
        raise InputError(f"{shown(path)} holds no cluster. Write one a line, as a,b or ((a,b),c).")
    return queries
