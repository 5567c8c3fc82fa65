// The stored clusters most like a set of items, by the Jaccard index.
// :param {labels: ['a', 'b', 'c'], collections: null, top: 5}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
//          $top INTEGER, the rows for each collection.
// Returns: members; jaccard; f_s, with low and high if it is an estimate. Where items are missing,
//          they still count in the set, so that jaccard stays below 1.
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
  WITH labels WHERE labels <> []
  MATCH (c)-[has:HAS_CLUSTER]->(cluster)
  WITH has, cluster, size([label IN labels WHERE label IN cluster.members]) AS inside
  // In an unrooted collection, the other side of each split counts too.
  UNWIND CASE WHEN c.rooted THEN [false]
    WHEN cluster.size < c.items - 1 THEN [false, true] END AS flipped
  WITH has, cluster, flipped,
    CASE WHEN flipped THEN size(labels) - inside ELSE inside END AS shared,
    CASE WHEN flipped THEN c.items - cluster.size ELSE cluster.size END AS size
  WHERE shared > 0
  RETURN has, cluster, flipped,
    toFloat(shared) / (size + size(labels) + size(missing) - shared) AS jaccard
  ORDER BY jaccard DESC, has.frequency DESC, cluster.id LIMIT $top
}
RETURN c.name AS collection, CASE WHEN flipped THEN COLLECT {
    MATCH (c)-[:HAS_ITEM]->(item) WHERE NOT item.label IN cluster.members
    RETURN item.label ORDER BY item.label
  } ELSE cluster.members END AS members,
  jaccard, has.frequency AS f_s, has.low AS low, has.high AS high, missing
ORDER BY coalesce(jaccard, -1) DESC, f_s DESC, collection, members
