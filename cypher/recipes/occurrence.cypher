// Which collections hold a cluster, with their study and method.
// :param {labels: ['a', 'b'], collections: null}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
// Returns: f_s, with low and high if it is an estimate; null if items are missing or it is below
//          the floor, which is then high. status: present, absent, below_floor or items_missing.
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
WITH *, CASE WHEN status = 'below_floor' THEN c.floor
  WHEN status = 'absent' AND NOT c.exact THEN 3.841459 / (c.total + 3.841459) END AS unseen
MATCH (study:Study)-[:HAS_COLLECTION]->(c)
RETURN c.name AS collection, study.name AS study, c.kind AS kind, c.metric AS metric,
  c.linkage AS linkage,
  CASE status WHEN 'present' THEN coalesce(has.frequency, 1.0) WHEN 'absent' THEN 0.0 END AS f_s,
  coalesce(has.low, 0 * unseen) AS low, coalesce(has.high, unseen) AS high, status, missing
ORDER BY coalesce(f_s, -1) DESC, collection
