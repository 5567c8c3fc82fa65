// Keeps input trees, replicates or conditions, each with its own branch lengths.
// Takes:   $token STRING; $rows LIST<{of STRING, properties MAP}>, where `of` is a dendrogram's id.
// Returns: done INTEGER.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
MATCH (dendrogram:Subtree {id: row.of})
USING INDEX dendrogram:Subtree(id)
CREATE (collection)-[:HAS_INSTANCE]->(instance:Instance)-[:OF]->(dendrogram)
SET instance = row.properties
RETURN count(*) AS done
