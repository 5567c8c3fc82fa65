// The share of dendrograms that hold several clusters at once.
// :param {clusters: [['a', 'b'], ['c', 'd']], collections: null}
// Takes:   $clusters LIST<LIST<STRING>>; $collections LIST<STRING>, or null for all.
// Returns: joint, with low and high if it is an estimate; null if items are missing.
// Cost:    a walk up from each cluster that is not certain.
MATCH (c:Collection) WHERE $collections IS NULL OR c.name IN $collections
CALL (c) {
  UNWIND $clusters AS labels
  CALL (c, labels) {
    UNWIND labels AS label
    OPTIONAL MATCH (item:Item {spelling: replace(normalize(label), '_', ' ')})<-[has:HAS_ITEM]-(c)
    USING INDEX item:Item(spelling)
    WHERE has.dropped IS NULL
    WITH label, item ORDER BY item.label <> label, label
    WITH label, collect(item)[0] AS item
    RETURN collect(DISTINCT item) AS items,
      collect(CASE WHEN item IS NULL THEN label END) AS missing
  }
  // An unrooted collection stores the side of a split that lacks its root item.
  WITH c, missing, CASE WHEN NOT c.rooted AND c.root_item IN [item IN items | item.label]
    THEN [(c)-[:HAS_ITEM]->(other) WHERE NOT other IN items | other] ELSE items END AS side
  WITH c, missing, size(side) < 2 AS trivial, reduce(sum = [0, 0], item IN side |
    [(sum[0] + item.key[0]) % 0x4000000000000000,
     (sum[1] + item.key[1]) % 0x4000000000000000]) AS key
  OPTIONAL MATCH (cluster:Cluster {id: key[0] + '-' + key[1]}) WHERE missing = []
  OPTIONAL MATCH (c)-[has:HAS_CLUSTER]->(cluster)
  WITH missing, cluster, has, trivial OR coalesce(has.certain, false) AS certain
  RETURN collect(missing) AS lists,
    collect(DISTINCT CASE WHEN NOT certain THEN has END) AS uncertain,
    count(CASE WHEN has IS NULL AND NOT certain THEN 1 END) AS unlisted,
    collect(DISTINCT CASE WHEN NOT certain THEN coalesce(cluster.id, 'none') END) AS ids
}
WITH c, uncertain, ids, unlisted > 0 AND c.exact AND c.floor = 0 AS impossible,
  COLLECT { UNWIND lists AS list UNWIND list AS x RETURN DISTINCT x ORDER BY x } AS missing
CALL (c, ids, missing, impossible) {
  UNWIND CASE WHEN missing = [] AND NOT impossible THEN ids END AS id
  MATCH (:Cluster {id: id})<-[:SPANS]-(subtree)<-[:HAS_SUBTREE]-(c)
  MATCH (subtree)<-[:CHILD*0..]-(dendrogram:Dendrogram)
  WITH DISTINCT id, dendrogram
  WITH dendrogram, count(*) AS held WHERE held = size(ids)
  MATCH (c)-[has:HAS_DENDROGRAM]->(dendrogram)
  RETURN sum(has.count) AS count
}
// Wilson's 95% interval, if the stored dendrograms are a sample.
WITH *, toFloat(count) / c.total AS share,
  (count + 1.920729) / (c.total + 3.841459) AS centre,
  CASE WHEN c.sample AND NOT impossible THEN 1.959964 / (c.total + 3.841459)
    * sqrt(abs(count * (1 - toFloat(count) / c.total)) + 0.960365) END AS half
WITH c, missing, CASE
  WHEN missing <> [] THEN []
  WHEN ids = [] THEN [1.0]
  WHEN size(ids) = 1 AND size(uncertain) = 1
    THEN [uncertain[0].frequency, uncertain[0].low, uncertain[0].high]
  ELSE [share, CASE WHEN centre - half < 1e-6 THEN 0.0 ELSE centre - half END,
    CASE WHEN centre + half > 1 - 1e-6 THEN 1.0 ELSE centre + half END] END AS found
RETURN c.name AS collection, c.kind AS kind, found[0] AS joint, found[1] AS low, found[2] AS high,
  missing
ORDER BY coalesce(joint, -1) DESC, collection
