// Make the aggregates of an analysis. The overall one has position 0.
// Takes:   $token STRING; $rows LIST<{position, over, tau, aspect_ratio, condition, total, share}>.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
CREATE (collection)-[:HAS_AGGREGATE]->(aggregate:Aggregate)
SET aggregate = row
