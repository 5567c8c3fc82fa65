// f_s and f_g for a caller that has worked out the ids.
// Takes:   $clusters and $subtrees LIST<STRING>, ids.
// Returns: id STRING; held LIST<[collection, frequency, low, high, certain]>.
// Cost:    one index seek for each id, and one hop for each collection that holds it.
CALL () {
  MATCH (node:Cluster)<-[has:HAS_CLUSTER]-(c:Collection) WHERE node.id IN $clusters RETURN node, has, c
  UNION ALL
  MATCH (node:Subtree)<-[has:HAS_SUBTREE]-(c:Collection) WHERE node.id IN $subtrees RETURN node, has, c
}
RETURN node.id AS id, collect([c.name, has.frequency, has.low, has.high, has.certain]) AS held
