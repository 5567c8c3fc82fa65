"""The local Neo4j server: fetching, configuring, starting and stopping it."""
