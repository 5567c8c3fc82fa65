// The ties that an item takes part in: where its place is a matter of choice.
// :param {item: 'a', collections: null}
// Takes:   $item STRING; $collections LIST<STRING>, or null for all.
// Returns: height; own, the item's cluster at that height; others, the clusters tied with it.
// Cost:    one look at each recorded tie.
MATCH (c:Collection) WHERE ($collections IS NULL OR c.name IN $collections)
  AND EXISTS { (c)-[:HAS_TIE]->() }
OPTIONAL CALL (c) {
  MATCH (item:Item {spelling: replace(normalize($item), '_', ' ')})<-[has:HAS_ITEM]-(c)
  WHERE has.dropped IS NULL
  RETURN item ORDER BY item.label <> $item LIMIT 1
}
OPTIONAL CALL (c, item) {
  MATCH (c)-[:HAS_TIE]->(tie)-[joins:JOINS]->(joined)
  WITH tie, coalesce(joined.members, [joined.label]) AS members ORDER BY joins.position
  WITH tie, collect(members) AS clusters
  UNWIND [members IN clusters WHERE item.label IN members] AS own
  RETURN tie, own, [members IN clusters WHERE members <> own] AS others
}
WITH * WHERE tie IS NOT NULL OR item IS NULL
RETURN c.name AS collection, tie.height AS height, own, others,
  CASE WHEN item IS NULL THEN [$item] ELSE [] END AS missing
ORDER BY size(missing), collection, height
