// Unless a collection is a sample, each frequency is the summed count over the total.
MATCH (c:Collection {sample: false})
CALL (c) {
  CALL (c) {
    MATCH (c)-[has:HAS_CLUSTER]->(node) RETURN node, -has.frequency AS share
    UNION ALL
    MATCH (c)-[has:HAS_SUBTREE]->()-[:SPANS]->(node) RETURN node, toFloat(has.count) / c.total AS share
    UNION ALL
    MATCH (c)-[has:HAS_SUBTREE|HAS_DENDROGRAM]->(node)
    WITH node, abs(has.frequency - toFloat(has.count) / c.total) AS error WHERE error > 1e-9
    RETURN node, 1 + error AS share
  }
  WITH node, sum(share) AS balance WHERE balance < -1e-9 OR balance > c.floor + 1e-9
  RETURN node LIMIT 1
}
RETURN c.name + ': ' + node.id AS example LIMIT 5
