// f_s: the share of dendrograms in which some subtree has exactly these items.
// In an unrooted collection the set matches either side of a split.
// In Browser:  :param {labels: ['a', 'b', 'c'], collections: null}
// Takes:   $labels LIST<STRING>, two or more; repeats are ignored.
//          $collections LIST<STRING>, or null for all.
// Returns: a row for each collection: f_s FLOAT, with low and high if it is an estimate;
//          status, one of present, absent, below_floor and items_missing; missing LIST<STRING>.
//          Below the collection's floor, f_s is null.
// Cost:    one index seek for each label, and one for each collection.
CALL () { UNWIND $labels AS label RETURN collect(DISTINCT normalize(label)) AS labels }
CALL (labels) {
  MATCH (item:Item) WHERE item.label IN labels
  RETURN reduce(sum = [0, 0], key IN collect(item.key) |
    [(sum[0] + key[0]) % 0x4000000000000000, (sum[1] + key[1]) % 0x4000000000000000]) AS key
}
CALL (labels) {
  CALL (labels) {
    MATCH (collection:Collection) RETURN collection, null AS label
    UNION ALL
    MATCH (item:Item)<-[has:HAS_ITEM]-(collection:Collection)
    WHERE item.label IN labels AND has.dropped IS NULL
    RETURN collection, item.label AS label
  }
  WITH collection, collect(label) AS held
  WHERE $collections IS NULL OR collection.name IN $collections
  RETURN collection, CASE WHEN size(held) = size(labels) THEN []
    ELSE [label IN labels WHERE NOT label IN held] END AS missing
}
WITH collection, missing, key, size(labels) AS size,
  NOT collection.rooted AND collection.root_item IN labels AS other_side,
  [sum IN split(collection.item_set, '-') | toInteger(sum) + 0x4000000000000000] AS all_items
OPTIONAL MATCH (cluster:Cluster {id: CASE WHEN other_side
  THEN (all_items[0] - key[0]) % 0x4000000000000000 + '-' + (all_items[1] - key[1]) % 0x4000000000000000
  ELSE key[0] + '-' + key[1] END})
OPTIONAL MATCH (collection)-[has:HAS_CLUSTER]->(cluster) WHERE missing = []
WITH collection, missing, has, CASE
  WHEN missing <> [] THEN 'items_missing'
  WHEN has IS NOT NULL OR other_side AND collection.items - size < 2 THEN 'present'
  WHEN collection.floor > 0 THEN 'below_floor'
  ELSE 'absent' END AS status
WITH *, status = 'absent' AND NOT collection.exact AS unseen
RETURN collection.name AS collection,
  CASE status WHEN 'present' THEN coalesce(has.frequency, 1.0) WHEN 'absent' THEN 0.0 END AS f_s,
  CASE WHEN unseen THEN 0.0 ELSE has.low END AS low,
  CASE WHEN unseen THEN 3.841459 / (collection.total + 3.841459) ELSE has.high END AS high,
  collection.floor AS floor, status, missing
ORDER BY collection
