// Dendrogram labels just the subtrees that a collection has as such, and they span all its items.
CALL () {
  MATCH (node:Dendrogram) WHERE NOT EXISTS { (node)<-[:HAS_DENDROGRAM]-() }
  RETURN node
  UNION ALL
  MATCH (c:Collection)-[:HAS_DENDROGRAM]->(node)
  WHERE NOT (node:Dendrogram AND EXISTS { (node)-[:SPANS]->(cluster) WHERE cluster.id = c.item_set })
  RETURN node
}
RETURN 'subtree ' + coalesce(node.id, '?') AS example LIMIT 5
