// Each collection's items that some labels could mean, and those identical to them.
// Takes:   $spellings LIST<STRING>, the labels with _ as space; $collections, names or null for all.
// Returns: entries LIST<[label, same_as, dropped]>; collections LIST<LIST>, those with just these
//          entries, each as the fields of `scoring.Stored`.
CALL () {
  MATCH (c:Collection) RETURN c, null AS entry
  UNION ALL
  MATCH (item:Item)<-[has:HAS_ITEM]-(c:Collection) WHERE item.spelling IN $spellings
  RETURN c, [item.label, has.same_as, has.dropped] AS entry
  UNION ALL
  MATCH (item:Item)<-[has:HAS_ITEM]-(c:Collection)
  WHERE item.spelling IN $spellings AND has.class_size > 1
  WITH c, collect(DISTINCT coalesce(has.same_as, item.label)) AS firsts
  MATCH (c)-[has:HAS_ITEM]->(item)
  WHERE has.class_size > 1 AND coalesce(has.same_as, item.label) IN firsts
  RETURN c, [item.label, has.same_as, has.dropped] AS entry
}
WITH c, collect(entry) AS entries WHERE $collections IS NULL OR c.name IN $collections
RETURN entries, collect([
  c.name, c.kind, c.items, c.stored, c.sample, c.exact, c.floor,
  CASE WHEN NOT c.rooted THEN [c.root_item, c.outgroup, c.item_set] END
]) AS collections
