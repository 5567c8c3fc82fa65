"""The graph: every statement as a .cypher file, the code that runs them, the local server."""
