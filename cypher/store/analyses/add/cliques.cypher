// Link reductions to their cliques.
// Takes:   $token STRING; $rows LIST<{reduction INTEGER, id STRING, diameter FLOAT}>.
MATCH (:Pending {token: $token})-[:HAS_AGGREGATE]->(overall:Aggregate {position: 0})
WITH COLLECT { MATCH (overall)-[:SUMS]->(r) RETURN r ORDER BY r.position } AS reductions
UNWIND $rows AS row
MATCH (cluster:Cluster {id: row.id})
WITH reductions[row.reduction] AS reduction, cluster, row
CREATE (reduction)-[:HAS_CLIQUE {diameter: row.diameter}]->(cluster)
