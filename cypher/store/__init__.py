"""Writing runs to the graph, reading them back and deleting them."""
