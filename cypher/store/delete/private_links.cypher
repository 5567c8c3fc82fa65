// Unlinks some of a pending collection's own nodes from the items and clusters that they name.
// Takes:   $token STRING; $limit INTEGER.
// Returns: done INTEGER; repeat until it is below the limit.
MATCH (:Pending {token: $token})
  (()-[:HAS_TIE|HAS_AGGREGATE|HAS_LEVEL|SUMS]->(:Tie|Aggregate|Reduction|Level)){1,2} (own)
WITH DISTINCT own
MATCH (own)-[link]->(:Item|Cluster)
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS done
