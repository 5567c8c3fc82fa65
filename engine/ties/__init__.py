"""The tie forest: every dendrogram that tied distances allow, counted without listing."""
