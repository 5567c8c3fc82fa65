// The distance between each pair of collections that have the same items.
// :param {collections: null}
// Takes:   $collections LIST<STRING>, or null for all.
// Returns: robinson_foulds, the mean between a dendrogram of each; spread, the mean standard
//          deviation of the frequencies that reach 0.1 in either. Where they would not be exact,
//          they are null and remark says why; `compare` gives those, with intervals.
// Cost:    one hop for each cluster of each pair.
MATCH (a:Collection), (b:Collection)
WHERE a.name < b.name AND a.item_set = b.item_set
  AND ($collections IS NULL OR a.name IN $collections AND b.name IN $collections)
WITH a, b, CASE
  WHEN coalesce(a.root_item, '') <> coalesce(b.root_item, '')
    THEN 'The roots differ. Use `compare`.'
  WHEN (a.row_numbers OR b.row_numbers)
    AND coalesce(a.checksum, a.name) <> coalesce(b.checksum, b.name)
    THEN 'The items are row numbers of different sources. Use `compare --same-items`.'
  WHEN a.floor > 0 OR b.floor > 0 THEN 'A floor hides some clusters. Use `compare`.'
  WHEN NOT (a.exact AND b.exact) THEN 'The frequencies are estimates. Use `compare`.'
  END AS remark
OPTIONAL CALL (a, b, remark) {
  WITH a WHERE remark IS NULL
  CALL (a, b) {
    MATCH (a)-[has:HAS_CLUSTER]->(cluster) RETURN cluster, has AS p, null AS q
    UNION ALL
    MATCH (b)-[has:HAS_CLUSTER]->(cluster) RETURN cluster, null AS p, has AS q
  }
  WITH cluster, collect(p)[0] AS p, collect(q)[0] AS q
  WHERE cluster.size < a.items - toInteger(NOT a.rooted)
  WITH coalesce(p.frequency, 0.0) AS x, coalesce(q.frequency, 0.0) AS y
  RETURN sum(x + y - 2 * x * y) AS distance,
    avg(CASE WHEN x > 0.1 - 1e-12 OR y > 0.1 - 1e-12 THEN abs(x - y) / sqrt(2) END) AS spread
}
RETURN a.name AS collection, b.name AS other,
  CASE WHEN remark IS NULL THEN toFloat(distance) END AS robinson_foulds,
  CASE WHEN remark IS NULL THEN coalesce(spread, 0.0) END AS spread, remark
ORDER BY robinson_foulds, collection, other
