// The smallest clusters that hold all of some items, among those that are common enough.
// :param {labels: ['a', 'b'], collections: null, least: 0.5, top: 3}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
//          $least FLOAT, the lowest f_s that counts; $top INTEGER, for each collection.
// Returns: members; size; f_s, with low and high if it is an estimate.
// Cost:    one look at each cluster of each collection.
MATCH (c:Collection) WHERE $collections IS NULL OR c.name IN $collections
CALL (c) {
  UNWIND $labels AS label
  OPTIONAL MATCH (item:Item {spelling: replace(normalize(label), '_', ' ')})<-[has:HAS_ITEM]-(c)
  USING INDEX item:Item(spelling)
  WHERE has.dropped IS NULL
  WITH label, item ORDER BY item.label <> label, label
  WITH label, collect(item)[0] AS item
  RETURN collect(DISTINCT item) AS items, collect(CASE WHEN item IS NULL THEN label END) AS missing
}
WITH c, missing, [item IN items | item.label] AS labels
OPTIONAL CALL (c, labels, missing) {
  WITH labels WHERE missing = []
  MATCH (c)-[has:HAS_CLUSTER]->(cluster)
  WITH has, cluster, size([label IN labels WHERE label IN cluster.members]) AS inside
  // In an unrooted collection, the other side of each split counts too.
  UNWIND CASE WHEN c.rooted THEN [false]
    WHEN cluster.size < c.items - 1 THEN [false, true] END AS flipped
  WITH has, cluster, flipped,
    CASE WHEN flipped THEN size(labels) - inside ELSE inside END AS shared,
    CASE WHEN flipped THEN c.items - cluster.size ELSE cluster.size END AS size
  WHERE shared = size(labels) AND has.frequency >= $least
  RETURN has, cluster, flipped, size ORDER BY size, has.frequency DESC, cluster.id LIMIT $top
}
RETURN c.name AS collection, CASE WHEN flipped THEN COLLECT {
    MATCH (c)-[:HAS_ITEM]->(item) WHERE NOT item.label IN cluster.members
    RETURN item.label ORDER BY item.label
  } ELSE cluster.members END AS members,
  size, has.frequency AS f_s, has.low AS low, has.high AS high, missing
ORDER BY missing <> [], collection, size, f_s DESC
