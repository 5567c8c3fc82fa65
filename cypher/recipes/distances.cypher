// The distance between each pair of collections that have the same items.
// :param {collections: null}
// Takes:   $collections LIST<STRING>, or null for all.
// Returns: robinson_foulds, the mean between a dendrogram of each; spread, the mean standard
//          deviation of the frequencies that reach 0.1 in either. An estimate has a margin, the
//          sum of those of its terms; `compare` gives a closer interval. Else remark says why not.
// Cost:    one hop for each cluster of each pair.
MATCH (a:Collection), (b:Collection)
WHERE a.name < b.name AND a.item_set = b.item_set
  AND ($collections IS NULL OR a.name IN $collections AND b.name IN $collections)
WITH a, b, CASE
  WHEN coalesce(a.root_item, '') <> coalesce(b.root_item, '') THEN 'The roots differ. Use `compare`.'
  WHEN (a.row_numbers OR b.row_numbers) AND coalesce(a.checksum, a.name) <> coalesce(b.checksum, b.name)
    THEN 'The items are row numbers of different sources. Use `compare --same-items`.'
  WHEN a.floor > 0 OR b.floor > 0 THEN 'A floor hides some clusters. Use `compare`.'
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
  WITH coalesce(p.frequency, 0.0) AS x, coalesce(q.frequency, 0.0) AS y,
    reduce(sum = 0.0, side IN [[a, p], [b, q]] | sum + CASE
      WHEN side[1] IS NULL THEN CASE WHEN side[0].exact THEN 0 ELSE 3.841459 / (side[0].total + 3.841459) END
      WHEN side[1].low IS NULL THEN 0
      WHEN side[1].frequency < 0.5 THEN side[1].high - side[1].frequency
      ELSE side[1].frequency - side[1].low END) AS margin
  WITH x, y, margin, CASE WHEN x > 0.1 - 1e-12 OR y > 0.1 - 1e-12 THEN sqrt(0.5) END AS counted
  RETURN sum(x + y - 2 * x * y) AS distance, sum(margin) AS margin,
    coalesce(avg(counted * abs(x - y)), 0.0) AS spread, avg(counted * margin) AS spread_margin
}
RETURN a.name AS collection, b.name AS other, CASE WHEN remark IS NULL THEN distance END AS robinson_foulds,
  CASE WHEN margin > 0 THEN margin END AS margin, CASE WHEN remark IS NULL THEN spread END AS spread,
  CASE WHEN margin > 0 THEN spread_margin END AS spread_margin, remark
ORDER BY robinson_foulds, collection, other
