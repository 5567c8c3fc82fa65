// Which collections can be compared with one: how many of its items each has.
// :param {collection: 'first', collections: null}
// Takes:   $collection STRING; $collections LIST<STRING>, or null for all.
// Returns: common INTEGER; extra INTEGER, its own other items; missing, those that it lacks.
//          Collections with no common item are left out.
// Cost:    one hop for each item and each collection that has it.
MATCH (a:Collection {name: $collection})
WITH a, [(a)-[has:HAS_ITEM]->(item) WHERE has.dropped IS NULL | item] AS items
UNWIND items AS own
MATCH (:Item {spelling: own.spelling})<-[has:HAS_ITEM]-(c:Collection)
WHERE c <> a AND has.dropped IS NULL AND ($collections IS NULL OR c.name IN $collections)
WITH c, items, collect(DISTINCT own) AS shared
RETURN c.name AS collection, size(shared) AS common, c.items - size(shared) AS extra,
  c.rooted AS rooted, COLLECT {
    UNWIND CASE WHEN size(shared) < size(items) THEN items END AS item
    WITH item WHERE NOT item IN shared
    RETURN item.label ORDER BY item.label
  } AS missing
ORDER BY common DESC, collection
