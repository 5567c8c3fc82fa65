// The clusters of one collection that another does not hold, commonest first.
// :param {collection: 'first', other: 'second'}
// Takes:   $collection and $other STRING, two collections over the same items.
// Returns: members; f_s, with low and high if it is an estimate; other_high, the most that it can
//          be in the other if that has a floor or is a sample.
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
  MATCH (a)-[has:HAS_CLUSTER]->(cluster)
  WHERE problem IS NULL AND NOT EXISTS { (b)-[:HAS_CLUSTER]->(cluster) }
  RETURN has, cluster
}
WITH * WHERE has IS NOT NULL OR problem IS NOT NULL
RETURN cluster.members AS members, has.frequency AS f_s, has.low AS low, has.high AS high,
  CASE WHEN b.floor > 0 THEN b.floor WHEN NOT b.exact THEN 3.841459 / (b.total + 3.841459) END
    AS other_high, problem
ORDER BY f_s DESC, size(members), members
