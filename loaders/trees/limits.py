"""The stated limits on tree files. Those on items and labels are the same as for tables."""

MAX_TREES = 10_000_000
MAX_NESTING = 100_000
MAX_NODES = 1_000_000  # In one tree as it is written, with the nodes that have one child.
MAX_SPELLINGS = 1 << 18  # Distinct ways in which one file writes its leaves.
MAX_STATEMENT = 1 << 27  # Bytes up to a semicolon.
MAX_SUBTREES = 50_000_000  # Distinct ones; they take about 4 GB.
MAX_CLUSTER_BITS = 1 << 35  # Distinct clusters times items; 4 GB.
MAX_KEPT_NODES = 400_000_000  # In all the instances; 5 GB.
