// The clusters of two collections, the largest difference in frequency first.
// :param {collection: 'first', other: 'second'}
// Takes:   $collection and $other STRING, two collections over the same items.
// Returns: members; f_s and other_f_s, each with its bounds if it is an estimate or, as null, below
//          a floor; difference, which is then the least that it can be.
//          If the two cannot be compared as they are stored, a single row says why in problem.
MATCH (a:Collection {name: $collection}), (b:Collection {name: $other})
WITH a, b, CASE
  WHEN a.item_set <> b.item_set THEN 'The items or their spellings differ. Use `compare`.'
  WHEN coalesce(a.root_item, '') <> coalesce(b.root_item, '')
    THEN 'The roots differ. Use `compare`.'
  WHEN (a.row_numbers OR b.row_numbers)
    AND coalesce(a.checksum, a.name) <> coalesce(b.checksum, b.name)
    THEN 'The items are row numbers of different sources. Use `compare --same-items`.'
  END AS problem
OPTIONAL CALL (a, b, problem) {
  WITH a WHERE problem IS NULL
  CALL (a, b) {
    MATCH (a)-[has:HAS_CLUSTER]->(cluster) RETURN cluster, has AS p, null AS q
    UNION ALL
    MATCH (b)-[has:HAS_CLUSTER]->(cluster) RETURN cluster, null AS p, has AS q
  }
  WITH cluster, collect(p)[0] AS p, collect(q)[0] AS q
  WHERE cluster.size < a.items - toInteger(NOT a.rooted)
  WITH cluster,
    CASE WHEN p IS NOT NULL THEN [p.frequency, p.low, p.high]
      WHEN a.floor > 0 THEN [null, 0.0, a.floor]
      WHEN a.exact THEN [0.0] ELSE [0.0, 0.0, 3.841459 / (a.total + 3.841459)] END AS p,
    CASE WHEN q IS NOT NULL THEN [q.frequency, q.low, q.high]
      WHEN b.floor > 0 THEN [null, 0.0, b.floor]
      WHEN b.exact THEN [0.0] ELSE [0.0, 0.0, 3.841459 / (b.total + 3.841459)] END AS q
  RETURN cluster, p, q,
    CASE WHEN coalesce(p[0] < q[2] AND q[0] IS NULL OR q[0] < p[2] AND p[0] IS NULL, false) THEN 0.0
      ELSE abs(coalesce(p[0], p[2]) - coalesce(q[0], q[2])) END AS difference
}
RETURN cluster.members AS members, difference, p[0] AS f_s, p[1] AS low, p[2] AS high,
  q[0] AS other_f_s, q[1] AS other_low, q[2] AS other_high, problem
ORDER BY difference DESC, size(members), members
