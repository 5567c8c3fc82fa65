// The clusters that are common in every collection of one kind over the same items.
// :param {collections: null, least: 0.95}
// Takes:   $collections LIST<STRING>, or null for all. $least FLOAT, the lowest f_s that counts.
// Returns: members; lowest, its least f_s, with low and high if that is an estimate; kind and
//          collections, which are two or more with the same items and root.
// Cost:    one hop for each cluster of each collection.
MATCH (c:Collection) WHERE $collections IS NULL OR c.name IN $collections
WITH c ORDER BY c.name
WITH c.kind AS kind, c.item_set AS items, c.root_item AS root,
  CASE WHEN c.row_numbers THEN c.checksum END AS source, collect(c) AS alike
WHERE size(alike) > 1
CALL (alike) {
  UNWIND alike AS c
  MATCH (c)-[has:HAS_CLUSTER]->(cluster)
  WHERE has.frequency >= $least AND cluster.size < c.items - toInteger(NOT c.rooted)
  WITH cluster, count(*) AS holders, min(has.frequency) AS lowest, count(has.low) > 0 AS estimated,
    min(coalesce(has.low, has.frequency)) AS low, min(coalesce(has.high, has.frequency)) AS high
  WHERE holders = size(alike)
  RETURN cluster, lowest, estimated, low, high
}
RETURN cluster.members AS members, lowest, CASE WHEN estimated THEN low END AS low,
  CASE WHEN estimated THEN high END AS high, kind, [c IN alike | c.name] AS collections
ORDER BY collections, lowest DESC, size(members) DESC, members
