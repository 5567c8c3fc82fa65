// An item's family in each aggregate of each analysis of families.
// :param {item: 'fin=a;paint=x', collections: null}
// Takes:   $item STRING; $collections LIST<STRING>, or null for all.
// Returns: over, with tau, aspect_ratio or condition, which name the aggregate;
//          family, which is the item alone where it has none.
// Cost:    one look at each family.
MATCH (c:Collection) WHERE ($collections IS NULL OR c.name IN $collections)
  AND EXISTS { (c)-[:HAS_AGGREGATE]->() }
OPTIONAL CALL (c) {
  MATCH (item:Item {spelling: replace(normalize($item), '_', ' ')})<-[has:HAS_ITEM]-(c)
  WHERE has.dropped IS NULL
  RETURN item ORDER BY item.label <> $item LIMIT 1
}
OPTIONAL MATCH (c)-[:HAS_AGGREGATE]->(aggregate) WHERE item IS NOT NULL
OPTIONAL MATCH (aggregate)-[:HAS_FAMILY]->(family) WHERE item.label IN family.members
RETURN c.name AS collection, aggregate.over AS over, aggregate.tau AS tau,
  aggregate.aspect_ratio AS aspect_ratio, aggregate.condition AS condition,
  CASE WHEN item IS NOT NULL THEN coalesce(family.members, [item.label]) END AS family,
  CASE WHEN item IS NULL THEN [$item] ELSE [] END AS missing
ORDER BY size(missing), collection, aggregate.position
