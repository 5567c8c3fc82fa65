// A subtree's count is the summed count of its parents in the collection, or its dendrogram's.
MATCH (c:Collection)
CALL (c) {
  CALL (c) {
    MATCH (c)-[has:HAS_SUBTREE]->(subtree) RETURN subtree, -has.count AS flow
    UNION ALL
    MATCH (c)-[has:HAS_DENDROGRAM]->(subtree) RETURN subtree, has.count AS flow
    UNION ALL
    MATCH (c)-[has:HAS_SUBTREE]->()-[:CHILD]->(subtree:Subtree) RETURN subtree, has.count AS flow
  }
  WITH subtree, sum(flow) AS balance WHERE abs(balance) > 1e-9 * c.total
  RETURN subtree LIMIT 1
}
RETURN c.name + ': subtree ' + subtree.id AS example LIMIT 5
