// Make reductions, each under the aggregates that sum it and on the instance that it cuts.
// Takes:   $token STRING; $rows LIST<{properties MAP, aggregates LIST<INTEGER>}>.
MATCH (collection:Pending {token: $token})
WITH
  COLLECT { MATCH (collection)-[:HAS_AGGREGATE]->(a) RETURN a ORDER BY a.position } AS aggregates,
  COLLECT { MATCH (collection)-[:HAS_INSTANCE]->(i) RETURN i ORDER BY i.position } AS instances
UNWIND $rows AS row
CREATE (reduction:Reduction)
SET reduction = row.properties
FOREACH (aggregate IN [position IN row.aggregates | aggregates[position]] |
  CREATE (aggregate)-[:SUMS]->(reduction))
FOREACH (instance IN instances[row.properties.tree..row.properties.tree + 1] |
  CREATE (reduction)-[:CUTS]->(instance))
