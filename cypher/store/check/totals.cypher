// A collection is in one study, and has the items, clusters, subtrees and weight that it records.
// Returns: example STRING, for each breach; so do the other files in this folder.
MATCH (c:Collection)
CALL (c) { MATCH (c)-[has:HAS_DENDROGRAM]->() RETURN count(has) AS stored, sum(has.count) AS total }
WITH c WHERE NOT coalesce(
  COUNT { (:Study)-[:HAS_COLLECTION]->(c) } = 1
  AND COUNT { (c)-[has:HAS_ITEM]->() WHERE has.dropped IS NULL } = c.items
  AND COUNT { (c)-[:HAS_CLUSTER]->() } = c.clusters
  AND COUNT { (c)-[:HAS_SUBTREE]->() } = c.subtrees
  AND stored = c.stored AND abs(total - c.total) <= 1e-9 * c.total, false)
RETURN c.name AS example LIMIT 5
