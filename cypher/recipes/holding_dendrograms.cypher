// Which stored dendrograms hold a cluster, and which input trees they are.
// :param {labels: ['a', 'b'], collections: null}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
// Returns: dendrogram, its id; weight, out of total; instances, by name; sample, true if the stored
//          dendrograms are random draws. A collection that lacks items has one row, with missing.
// Cost:    a walk up from the cluster.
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
OPTIONAL CALL (c, cluster, trivial, missing) {
  MATCH (cluster)<-[:SPANS]-(subtree)<-[:HAS_SUBTREE]-(c)
  MATCH (subtree)<-[:CHILD*0..]-(dendrogram:Dendrogram)
  RETURN DISTINCT dendrogram
  UNION
  MATCH (c)-[:HAS_DENDROGRAM]->(dendrogram) WHERE trivial AND missing = []
  RETURN dendrogram
}
OPTIONAL MATCH (c)-[has:HAS_DENDROGRAM]->(dendrogram)
WITH c, missing, dendrogram, has WHERE has IS NOT NULL OR missing <> []
RETURN c.name AS collection, dendrogram.id AS dendrogram, has.count AS weight, c.total AS total,
  c.sample AS sample, COLLECT {
    MATCH (dendrogram)<-[:OF]-(instance)<-[:HAS_INSTANCE]-(c)
    RETURN instance.name ORDER BY instance.position
  } AS instances, dendrogram.newick AS newick, missing
ORDER BY missing <> [], collection, weight DESC, dendrogram
