// The most relevant single parameter in each aggregate, to see where the leader changes.
// :param {collection: 'first'}
// Takes:   $collection STRING, an analysis of families.
// Returns: over, with tau, aspect_ratio or condition, which name the aggregate;
//          parameter, with its relevance and p.
// Cost:    one hop for each factor of each aggregate.
MATCH (:Collection {name: $collection})-[:HAS_AGGREGATE]->(aggregate)
CALL (aggregate) {
  MATCH (aggregate)-[ranks:RANKS]->(factor)
  WHERE size(factor.parameters) = 1 AND ranks.relevance IS NOT NULL
  RETURN ranks, factor ORDER BY ranks.relevance DESC, factor.parameters LIMIT 1
}
RETURN aggregate.over AS over, aggregate.tau AS tau, aggregate.aspect_ratio AS aspect_ratio,
  aggregate.condition AS condition, factor.parameters[0] AS parameter, ranks.relevance AS relevance,
  ranks.p AS p
ORDER BY aggregate.position
