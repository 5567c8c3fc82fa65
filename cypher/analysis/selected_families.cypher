// The families of any selection of stored reductions: items that share a clique in every one.
// Takes:   $collections LIST<STRING>, names; $taus LIST<FLOAT>, $aspect_ratios LIST<STRING> and
//          $conditions LIST<STRING>, each null for all. Items that one of the chosen reductions
//          lacks are left out.
// Returns: members LIST<STRING>, size INTEGER, reductions INTEGER (how many were chosen).
// Cost:    one hop for each item of each distinct clique.
MATCH (collection:Collection)-[:HAS_AGGREGATE]->(:Aggregate {over: 'all'})-[:SUMS]->(reduction)
WHERE collection.name IN $collections
  AND ($taus IS NULL OR reduction.tau IN $taus)
  AND ($aspect_ratios IS NULL OR reduction.aspect_ratio IN $aspect_ratios)
  AND ($conditions IS NULL OR reduction.condition IN $conditions)
WITH collect(reduction) AS chosen
UNWIND chosen AS reduction
MATCH (reduction)-[:HAS_CLIQUE]->(clique:Cluster)
WITH size(chosen) AS reductions, clique, count(*) AS times
MATCH (clique)<-[:IN_CLIQUE]-(item:Item)
WITH reductions, item, clique.id AS id, times
ORDER BY id
// Items in the same cliques have equal rows in the aggregate.
WITH reductions, item.label AS label, collect(id) AS cliques, sum(times) AS met
WHERE met = reductions
WITH reductions, label, cliques
ORDER BY label
WITH reductions, cliques, collect(label) AS members
WHERE size(members) > 1
RETURN members, size(members) AS size, reductions
ORDER BY size DESC, members[0]
