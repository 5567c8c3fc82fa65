// A collection's reductions with their cliques, in order.
// Takes:   $collection STRING, its name.
// Returns: properties MAP, cliques LIST<[members, diameter]>.
MATCH (:Collection {name: $collection})-[:HAS_AGGREGATE]->(:Aggregate {position: 0})
  -[:SUMS]->(reduction:Reduction)
RETURN properties(reduction) AS properties,
  [(reduction)-[has:HAS_CLIQUE]->(clique) | [clique.members, has.diameter]] AS cliques
ORDER BY reduction.position
