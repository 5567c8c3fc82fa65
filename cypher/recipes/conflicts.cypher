// The majority clusters of one collection that the majority of another excludes.
// :param {collection: 'first', other: 'second'}
// Takes:   $collection and $other STRING, two collections over the same items.
// Returns: members with f_s; rival, the commonest that excludes it, with other_f_s; the bounds of
//          each if it is an estimate.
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
  MATCH (a)-[p:HAS_CLUSTER]->(cluster)
  WHERE problem IS NULL AND p.frequency > 0.5 + 1e-12
    AND NOT EXISTS { (b)-[has:HAS_CLUSTER]->(cluster) WHERE has.frequency > 0.5 + 1e-12 }
  CALL (a, b, cluster) {
    MATCH (b)-[q:HAS_CLUSTER]->(rival)
    WHERE q.frequency > 0.5 + 1e-12
      AND NOT EXISTS { (a)-[has:HAS_CLUSTER]->(rival) WHERE has.frequency > 0.5 + 1e-12 }
    WITH q, rival, size([label IN cluster.members WHERE label IN rival.members]) AS shared
    WHERE 0 < shared < cluster.size AND shared < rival.size
    RETURN q, rival ORDER BY q.frequency DESC, rival.size, rival.id LIMIT 1
  }
  RETURN p, cluster, q, rival
}
WITH * WHERE p IS NOT NULL OR problem IS NOT NULL
RETURN cluster.members AS members, p.frequency AS f_s, p.low AS low, p.high AS high,
  rival.members AS rival, q.frequency AS other_f_s, q.low AS other_low, q.high AS other_high,
  problem
ORDER BY f_s * other_f_s DESC, size(members), members
