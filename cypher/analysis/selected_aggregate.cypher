// The aggregate of any selection of stored reductions: its entries on and above the diagonal,
// zeros left out.
// Takes:   $collections LIST<STRING>, names; $taus LIST<FLOAT>, $aspect_ratios LIST<STRING> and
//          $conditions LIST<STRING>, each null for all. Items that one of the chosen reductions
//          lacks are left out.
// Returns: first STRING, second STRING, together FLOAT (the entry), share FLOAT (of the diagonal).
// Cost:    the square of the size of each distinct clique.
MATCH (collection:Collection)-[:HAS_AGGREGATE]->(:Aggregate {over: 'all'})-[:SUMS]->(reduction)
WHERE collection.name IN $collections
  AND ($taus IS NULL OR reduction.tau IN $taus)
  AND ($aspect_ratios IS NULL OR reduction.aspect_ratio IN $aspect_ratios)
  AND ($conditions IS NULL OR reduction.condition IN $conditions)
WITH collect(reduction) AS chosen, sum(reduction.weight) AS total,
  collect(DISTINCT collection) AS collections
UNWIND chosen AS reduction
MATCH (reduction)-[:HAS_CLIQUE]->(clique:Cluster)
WITH total, collections, clique, sum(reduction.weight) AS weight
WITH total, weight, COLLECT {
  MATCH (clique)<-[:IN_CLIQUE]-(item:Item)
  WHERE all(collection IN collections WHERE EXISTS {
    (item)<-[has:HAS_ITEM]-(collection) WHERE has.dropped IS NULL
  })
  RETURN item.label ORDER BY item.label
} AS members
UNWIND range(0, size(members) - 1) AS i
UNWIND members[i..] AS second
WITH total, members[i] AS first, second, sum(weight) AS together
RETURN first, second, together, together / total AS share
ORDER BY first, second
