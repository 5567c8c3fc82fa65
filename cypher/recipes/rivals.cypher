// What the dendrograms hold in place of a cluster: the commonest clusters that exclude it.
// :param {labels: ['a', 'b'], collections: null, top: 5}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
//          $top INTEGER, the rows for each collection.
// Returns: members; f_s, with low and high if it is an estimate. No row where nothing excludes it.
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
  WHERE 0 < inside < cluster.size AND inside < size(labels)
    AND (c.rooted OR cluster.size + size(labels) - inside < c.items)
  RETURN has, cluster ORDER BY has.frequency DESC, cluster.size, cluster.id LIMIT $top
}
WITH *, NOT c.rooted AND 2 * cluster.size > c.items AS flipped
WHERE has IS NOT NULL OR missing <> []
RETURN c.name AS collection, CASE WHEN flipped THEN COLLECT {
    MATCH (c)-[:HAS_ITEM]->(item) WHERE NOT item.label IN cluster.members
    RETURN item.label ORDER BY item.label
  } ELSE cluster.members END AS members,
  has.frequency AS f_s, has.low AS low, has.high AS high, missing
ORDER BY missing <> [], collection, f_s DESC, size(members)
