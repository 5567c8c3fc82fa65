// Deletes some IN_CLIQUE links to clusters that are no longer a clique or a family.
// Takes:   $limit INTEGER.
// Returns: done INTEGER; repeat until it is below the limit.
MATCH (cluster:Cluster)
WHERE EXISTS { (cluster)<-[:IN_CLIQUE]-() }
  AND NOT EXISTS { (cluster)<-[:HAS_CLIQUE|HAS_FAMILY|HAS_LOOSE_FAMILY]-() }
CALL (cluster) { MATCH (cluster)<-[link:IN_CLIQUE]-() RETURN link }
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS done
