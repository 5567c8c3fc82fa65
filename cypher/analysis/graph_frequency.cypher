// f_g: the share of dendrograms that hold exactly this subtree.
// It is null in an unrooted collection, unless that has an outgroup and the subtree leaves it out.
// In Browser, for ((a,b),c):  :param {parts: [['a', 'b'], ['a', 'b', 'c']], collections: null}
// Takes:   $parts LIST<LIST<STRING>>, the labels inside each pair of brackets of the subtree.
//          $collections LIST<STRING>, or null for all.
// Returns: a row for each collection: f_g FLOAT, with low and high if it is an estimate;
//          status, one of present, absent, below_floor and items_missing; missing LIST<STRING>.
//          If a stored sample lacks the subtree, it is below_floor: f_g is null and below high.
// Cost:    one look at each stored subtree that spans a part.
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
OPTIONAL MATCH (cluster:Cluster {id: parts[-1].id})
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
OPTIONAL MATCH (collection)-[has:HAS_SUBTREE]->(subtree)
OPTIONAL MATCH (collection)-[as_set:HAS_CLUSTER]->(cluster)
WITH collection, missing, has, as_set, size(labels) = 2 AS pair,
  missing = [] AND size(labels) > 1
    AND (collection.rooted OR collection.outgroup AND NOT collection.root_item IN labels) AS defined, CASE
  WHEN missing <> [] THEN 'items_missing'
  WHEN has IS NOT NULL OR size(labels) = 2 AND as_set IS NOT NULL THEN 'present'
  WHEN collection.sample AND (as_set IS NOT NULL OR collection.floor > 0 OR NOT collection.exact)
    THEN 'below_floor'
  ELSE 'absent' END AS status
// A pair is its own subtree, and a sample's f_g is held to the better known f_s.
WITH *, CASE WHEN pair AND as_set IS NOT NULL THEN as_set ELSE has END AS known
RETURN collection.name AS collection,
  CASE WHEN NOT defined THEN null WHEN status = 'absent' THEN 0.0
    WHEN known.frequency > as_set.frequency THEN as_set.frequency ELSE known.frequency END AS f_g,
  CASE WHEN NOT defined THEN null WHEN status = 'below_floor' OR known.low > as_set.frequency THEN 0.0
    ELSE known.low END AS low,
  CASE WHEN NOT defined THEN null WHEN status = 'below_floor'
    THEN 3.841459 / (collection.total + 3.841459) ELSE known.high END AS high,
  status, missing
ORDER BY collection
