// How many collections of each study and kind hold a cluster.
// :param {labels: ['a', 'b'], collections: null}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
// Returns: counts of collections. Those that lack items are counted apart, and are not absent;
//          unseen are those whose sample or floor may hide it. Kinds are never mixed.
// Cost:    one index seek for each label and collection.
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
// An unrooted collection stores the side of a split that lacks its root item.
WITH c, missing, CASE WHEN NOT c.rooted AND c.root_item IN [item IN items | item.label]
  THEN [(c)-[:HAS_ITEM]->(other) WHERE NOT other IN items | other] ELSE items END AS side
WITH c, missing, size(side) < 2 AS trivial, reduce(sum = [0, 0], item IN side |
  [(sum[0] + item.key[0]) % 0x4000000000000000, (sum[1] + item.key[1]) % 0x4000000000000000]) AS key
OPTIONAL MATCH (cluster:Cluster {id: key[0] + '-' + key[1]}) WHERE missing = []
OPTIONAL MATCH (c)-[has:HAS_CLUSTER]->(cluster)
WITH c, missing, has, CASE
  WHEN missing <> [] THEN 'items_missing'
  WHEN has IS NOT NULL OR trivial THEN 'present'
  WHEN c.floor > 0 THEN 'below_floor'
  ELSE 'absent' END AS status
MATCH (study:Study)-[:HAS_COLLECTION]->(c)
WITH study.name AS study, c.kind AS kind, count(*) AS collections,
  count(CASE status WHEN 'present' THEN 1 END) AS present,
  count(CASE WHEN status = 'present' AND coalesce(has.certain, true) THEN 1 END) AS certain,
  count(CASE WHEN status = 'absent' AND c.exact THEN 1 END) AS absent,
  count(CASE status WHEN 'items_missing' THEN 1 END) AS lacking, collect(missing) AS lists
RETURN study, kind, collections, present, certain, absent,
  collections - present - absent - lacking AS unseen, lacking,
  COLLECT { UNWIND lists AS list UNWIND list AS x RETURN DISTINCT x ORDER BY x } AS missing
ORDER BY study, kind
