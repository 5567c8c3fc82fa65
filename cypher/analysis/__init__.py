"""Questions about stored collections, answered in Cypher."""
