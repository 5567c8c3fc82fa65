// f_rs: the mean over dendrograms of the best Jaccard index between these items and a cluster.
// It is null in an unrooted collection, unless that has an outgroup and the set leaves it out.
// In Browser:  :param {labels: ['a', 'b', 'c'], collections: null}
// Takes:   $labels LIST<STRING>, two or more; repeats are ignored.
//          $collections LIST<STRING>, or null for all.
// Returns: a row for each collection: f_rs FLOAT, with low and high if it is an estimate;
//          status, one of present, absent, below_floor and items_missing; missing LIST<STRING>.
// Cost:    a look at each collection's clusters, then a walk from those that beat every certain one
//          up to the smallest certain superset. Nothing above that can score higher.
CALL () { UNWIND $labels AS label RETURN collect(DISTINCT normalize(label)) AS labels }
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
WITH labels, collection, missing,
  missing = [] AND size(labels) > 1
    AND (collection.rooted OR collection.outgroup AND NOT collection.root_item IN labels) AS defined
WITH labels, collect({collection: collection, missing: missing}) AS asked,
  collect(CASE WHEN defined THEN collection END) AS chosen
// The best certain cluster is a score that every dendrogram reaches.
CALL (labels, chosen) {
  UNWIND chosen AS collection
  MATCH (collection)-[:HAS_CLUSTER {certain: true}]->(cluster)
  WITH cluster, collect(collection) AS holders
  WITH cluster, holders, size([member IN cluster.members WHERE member IN labels]) AS shared
  WHERE shared > 0
  UNWIND holders AS collection
  WITH collection, cluster, shared ORDER BY cluster.size
  WITH collection, max(toFloat(shared) / (size(labels) + cluster.size - shared)) AS least,
    head(collect(CASE WHEN shared = size(labels) THEN cluster END)) AS superset
  // A subtree's score is the same in every collection, so those with one superset share a walk.
  WITH superset, collect(collection) AS group, min(least) AS lowest,
    collect({collection: collection, least: least}) AS entries
  CALL (labels, superset, group, lowest) {
    UNWIND CASE WHEN lowest < 1 THEN group END AS collection
    CALL (collection) {
      MATCH (collection)-[:HAS_CLUSTER {certain: false}]->(cluster) RETURN cluster
      UNION ALL
      WITH * WHERE collection.floor > 0
      MATCH (collection)-[:HAS_SUBTREE]->()-[:SPANS]->(cluster) RETURN cluster
    }
    WITH DISTINCT cluster WHERE lowest * size(labels) < cluster.size < superset.size
    WITH cluster, size([member IN cluster.members WHERE member IN labels]) AS shared
    WITH cluster, shared, toFloat(shared) / (size(labels) + cluster.size - shared) AS score
    WHERE score > lowest
    MATCH (cluster)<-[:SPANS]-(start)
    WHERE EXISTS { (start)<-[:HAS_SUBTREE]-(holder) WHERE holder IN group }
    WITH start, shared, score WHERE NOT EXISTS {  // A child with as many of the items scores higher.
      (start)-[:CHILD]->(child WHERE child.size >= shared)-[:SPANS]->(lower)
      WHERE size([member IN lower.members WHERE member IN labels]) = shared
    }
    MATCH (start) (()<-[:CHILD]-(up) WHERE up.size <= superset.size
      AND EXISTS { (up)<-[:HAS_SUBTREE]-(holder) WHERE holder IN group })+ (top)
    WHERE top.size = superset.size
    WITH top, max(score) AS best
    MATCH (top)<-[has:HAS_SUBTREE]-(collection)
    WITH collection, best, sum(has.count) AS weight
    RETURN collect({collection: collection, reached: {best: best, weight: weight}}) AS walked
  }
  UNWIND entries + walked AS entry
  WITH superset, entry.collection AS collection, max(entry.least) AS least,
    collect(entry.reached) AS reached
  WHERE least IS NOT NULL
  WITH collection, least, [one IN reached WHERE one.best > least] AS better
  WITH collection, least, better,
    collection.total - reduce(weight = 0, one IN better | weight + one.weight) AS rest
  RETURN collect({collection: collection, least: least,
    sum: reduce(sum = rest * least, one IN better | sum + one.weight * one.best),
    squares: reduce(sum = rest * least ^ 2, one IN better | sum + one.weight * one.best ^ 2)}) AS sums
}
CALL (labels) {
  MATCH (item:Item) WHERE item.label IN labels
  RETURN reduce(sum = [0, 0], key IN collect(item.key) |
    [(sum[0] + key[0]) % 0x4000000000000000, (sum[1] + key[1]) % 0x4000000000000000]) AS key
}
OPTIONAL MATCH (cluster:Cluster {id: key[0] + '-' + key[1]})
CALL (asked, sums) {
  UNWIND asked + sums AS entry
  RETURN entry.collection AS collection, head(collect(entry.missing)) AS missing,
    max(entry.least) AS least, max(entry.sum) AS sum, max(entry.squares) AS squares
}
OPTIONAL MATCH (collection)-[has:HAS_CLUSTER]->(cluster) WHERE missing = []
// A sample's mean is held to the better known f_s, and gets an interval after Agresti and Coull.
WITH collection, missing, has, least, sum, squares, collection.total + 3.841459 AS draws,
  CASE WHEN has.frequency > sum / collection.total THEN has.frequency
    WHEN sum > collection.total THEN 1.0 ELSE sum / collection.total END AS f_rs
WITH *, (sum + 1.920729) / draws AS centre
WITH *, CASE WHEN collection.sample AND least < 1
  THEN 1.959964 * sqrt(((squares + 1.920729) / draws - centre ^ 2) / draws) END AS half
RETURN collection.name AS collection, f_rs,
  CASE WHEN centre - half < 0 THEN 0.0 ELSE centre - half END AS low,
  CASE WHEN centre + half > 1 THEN 1.0 WHEN centre + half < f_rs THEN f_rs ELSE centre + half END AS high,
  CASE WHEN missing <> [] THEN 'items_missing' WHEN has IS NOT NULL THEN 'present'
    WHEN collection.floor > 0 THEN 'below_floor' ELSE 'absent' END AS status, missing
ORDER BY collection
