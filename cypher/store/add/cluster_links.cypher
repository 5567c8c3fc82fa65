// Gives a pending collection its cluster frequencies.
// Takes:   $token STRING; $rows LIST<{id, has MAP}>.
// Returns: done INTEGER.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
MATCH (cluster:Cluster {id: row.id})
USING INDEX cluster:Cluster(id)
CREATE (collection)-[has:HAS_CLUSTER]->(cluster)
SET has = row.has
RETURN count(*) AS done
