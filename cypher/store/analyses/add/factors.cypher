// Make each parameter and combination, with its scores on every aggregate.
// Takes:   $token STRING; $rows LIST<{parameters, blocks, scores LIST<MAP>, one an aggregate}>.
MATCH (collection:Pending {token: $token})
WITH COLLECT { MATCH (collection)-[:HAS_AGGREGATE]->(a) RETURN a ORDER BY a.position } AS aggregates
UNWIND $rows AS row
CREATE (factor:Factor {parameters: row.parameters, blocks: row.blocks})
WITH aggregates, factor, row
UNWIND aggregates AS aggregate
CREATE (aggregate)-[ranks:RANKS]->(factor)
SET ranks = row.scores[aggregate.position]
