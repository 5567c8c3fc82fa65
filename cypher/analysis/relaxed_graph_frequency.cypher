// f_rg: the mean over dendrograms of the best Jaccard index between the parts of this subtree and
// the parts of one of the dendrogram's.
// It is null in an unrooted collection, unless that has an outgroup and the subtree leaves it out.
// In Browser, for ((a,b),c):  :param {parts: [['a', 'b'], ['a', 'b', 'c']], collections: null}
// Takes:   $parts LIST<LIST<STRING>>, the labels inside each pair of brackets of the subtree.
//          $collections LIST<STRING>, or null for all.
// Returns: a row for each collection: f_rg FLOAT, with low and high if it is an estimate;
//          status, one of present, absent, below_floor and items_missing; missing LIST<STRING>.
// Cost:    a walk from each stored part up to the smallest certain superset, and another from each
//          subtree where parts meet. Nothing above that superset can score higher.
// Each part's cluster is named by the sums of its members' keys. They are taken smallest first.
CALL () {
  UNWIND $parts AS written
  CALL (written) {
    UNWIND written AS label
    WITH DISTINCT normalize(label) AS label ORDER BY label
    OPTIONAL MATCH (item:Item {label: label})
    RETURN collect(label) AS members, reduce(sum = [0, 0], key IN collect(item.key) |
      [(sum[0] + key[0]) % 0x4000000000000000, (sum[1] + key[1]) % 0x4000000000000000]) AS key
  }
  WITH DISTINCT members, key[0] + '-' + key[1] AS id WHERE size(members) > 1
  WITH members, id ORDER BY size(members)
  RETURN collect({members: members, id: id}) AS parts
}
// A part is stored if some subtree spans it with just the stored parts inside it below.
CALL (parts) {
  UNWIND parts AS part
  OPTIONAL MATCH (cluster:Cluster {id: part.id})
  WITH part, cluster, size([other IN parts
    WHERE size(other.members) <= size(part.members) AND other.members[0] IN part.members]) AS nodes
  ORDER BY nodes
  WITH collect({cluster: cluster, nodes: nodes}) AS wanted
  RETURN reduce(found = [], want IN wanted | found + COLLECT {
    WITH want.cluster AS cluster
    MATCH (cluster)<-[:SPANS]-(subtree)
    WHERE subtree.nodes = want.nodes
      AND NOT EXISTS { (subtree)-[:CHILD]->(child:Subtree) WHERE NOT child IN found }
    RETURN subtree LIMIT 1
  }) AS found
}
WITH parts, found, coalesce(parts[-1].members, []) AS labels,
  CASE WHEN size(found) = size(parts) THEN found[-1] END AS subtree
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
WITH size(parts) AS parts, found, subtree, labels, collection, missing,
  missing = [] AND size(labels) > 1
    AND (collection.rooted OR collection.outgroup AND NOT collection.root_item IN labels) AS defined
WITH parts, found, subtree, labels,
  collect({collection: collection, missing: missing,
    sum: CASE WHEN defined THEN 0.0 END, squares: CASE WHEN defined THEN 0.0 END}) AS asked,
  collect(CASE WHEN defined THEN collection END) AS chosen
CALL (parts, found, labels, chosen) {
  UNWIND chosen AS collection
  MATCH (collection)-[:HAS_CLUSTER {certain: true}]->(cluster) WHERE cluster.size >= size(labels)
  WITH cluster, collect(collection) AS holders
  WHERE size([member IN cluster.members WHERE member IN labels]) = size(labels)
  UNWIND holders AS collection
  WITH collection, cluster ORDER BY cluster.size
  WITH collection, head(collect(cluster)) AS superset
  // A subtree's score is the same in every collection, so those with one superset share a walk.
  WITH superset, collect(collection) AS group
  CALL (parts, found, superset, group) {
    // There is one path at most between two subtrees, so the paths that reach one count its parts.
    UNWIND found AS part
    MATCH (part) ((below)<-[:CHILD]-(up) WHERE up.size <= superset.size
      AND EXISTS { (up)<-[:HAS_SUBTREE]-(holder) WHERE holder IN group })* (start)
    WITH start, count(*) AS shared,
      count(DISTINCT below[-1]) AS sides, min(size(below)) AS steps
    WHERE sides > 1 OR steps = 0  // Otherwise a child holds as many parts, and scores higher.
    WITH start, toFloat(shared) / (parts + start.nodes - shared) AS score
    MATCH (start) (()<-[:CHILD]-(up) WHERE up.size <= superset.size
      AND EXISTS { (up)<-[:HAS_SUBTREE]-(holder) WHERE holder IN group })* (top)
    WHERE top.size = superset.size
    WITH top, max(score) AS best
    MATCH (top)<-[has:HAS_SUBTREE]-(collection) WHERE collection IN group
    RETURN collection, sum(has.count * best) AS sum, sum(has.count * best ^ 2) AS squares
  }
  RETURN collect({collection: collection, sum: sum, squares: squares}) AS sums
}
CALL (asked, sums) {
  UNWIND asked + sums AS entry
  RETURN entry.collection AS collection, head(collect(entry.missing)) AS missing,
    max(entry.sum) AS sum, max(entry.squares) AS squares
}
OPTIONAL MATCH (collection)-[has:HAS_SUBTREE]->(subtree) WHERE missing = []
// A sample's mean gets an interval after Agresti and Coull.
WITH collection, missing, has, sum, squares, collection.total + 3.841459 AS draws
WITH *, (sum + 1.920729) / draws AS centre
WITH *, CASE WHEN collection.sample
  THEN 1.959964 * sqrt(((squares + 1.920729) / draws - centre ^ 2) / draws) END AS half
RETURN collection.name AS collection,
  CASE WHEN sum > collection.total THEN 1.0 ELSE sum / collection.total END AS f_rg,
  CASE WHEN centre - half < 0 THEN 0.0 ELSE centre - half END AS low,
  CASE WHEN centre + half > 1 THEN 1.0 ELSE centre + half END AS high,
  CASE WHEN missing <> [] THEN 'items_missing' WHEN has IS NOT NULL THEN 'present'
    WHEN collection.sample THEN 'below_floor' ELSE 'absent' END AS status, missing
ORDER BY collection
