// Link aggregates to their strict and loose families.
// Takes:   $token STRING; $rows LIST<{aggregate INTEGER, id STRING, loose BOOLEAN, properties MAP}>.
MATCH (collection:Pending {token: $token})
WITH COLLECT { MATCH (collection)-[:HAS_AGGREGATE]->(a) RETURN a ORDER BY a.position } AS aggregates
UNWIND $rows AS row
MATCH (cluster:Cluster {id: row.id})
WITH aggregates[row.aggregate] AS aggregate, cluster, row
FOREACH (_ IN CASE WHEN row.loose THEN [] ELSE [1] END |
  CREATE (aggregate)-[has:HAS_FAMILY]->(cluster) SET has = row.properties)
FOREACH (_ IN CASE WHEN row.loose THEN [1] ELSE [] END |
  CREATE (aggregate)-[has:HAS_LOOSE_FAMILY]->(cluster) SET has = row.properties)
