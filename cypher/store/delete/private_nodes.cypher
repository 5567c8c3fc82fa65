// Deletes some of the nodes that belong to a pending collection alone: those at a given distance.
// The caller starts with the farthest, so that a crash strands none.
// Takes:   $token STRING; $second BOOLEAN, whether they are two steps away or one; $limit INTEGER.
// Returns: done INTEGER; repeat until it is below the limit.
MATCH (collection:Pending {token: $token})
CALL (collection) {
  MATCH (collection)-[:HAS_AGGREGATE]->(:Aggregate)-->(own:Reduction|Factor)
  WHERE $second
  RETURN own
  UNION
  MATCH (collection)-[:HAS_INSTANCE|HAS_FOREST|HAS_TIE|HAS_AGGREGATE|HAS_LEVEL]->(own)
  WHERE NOT $second
  RETURN own
}
WITH own LIMIT $limit
DETACH DELETE own
RETURN count(*) AS done
