// A collection's aggregates with their families and scores, in order.
// Takes:   $collection STRING, its name.
// Returns: properties MAP, reductions LIST<INTEGER>, families, loose and relevance LIST<MAP>.
MATCH (:Collection {name: $collection})-[:HAS_AGGREGATE]->(aggregate:Aggregate)
RETURN properties(aggregate) AS properties,
  [(aggregate)-[:SUMS]->(reduction) | reduction.position] AS reductions,
  [(aggregate)-[has:HAS_FAMILY]->(family) | has {.*, members: family.members}] AS families,
  [(aggregate)-[has:HAS_LOOSE_FAMILY]->(family) | has {.*, members: family.members}] AS loose,
  [(aggregate)-[ranks:RANKS]->(factor) |
    ranks {.*, parameters: factor.parameters, blocks: factor.blocks}] AS relevance
ORDER BY aggregate.position
