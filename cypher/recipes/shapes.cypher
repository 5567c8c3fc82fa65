// The different subtrees that span one cluster, commonest first.
// :param {labels: ['a', 'b', 'c'], collections: null, top: 10}
// Takes:   $labels LIST<STRING>; $collections LIST<STRING>, or null for all.
//          $top INTEGER, the rows for each collection.
// Returns: subtree, in Newick if it is small, or else its id; f_g, with low and high if it is an
//          estimate. Unrooted collections are left out, unless the cluster omits their outgroup.
// Cost:    one hop for each subtree that spans the cluster.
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
WITH c, missing, items
WHERE c.rooted OR c.outgroup AND NOT c.root_item IN [item IN items | item.label]
WITH c, missing, reduce(sum = [0, 0], item IN items |
  [(sum[0] + item.key[0]) % 0x4000000000000000, (sum[1] + item.key[1]) % 0x4000000000000000]) AS key
OPTIONAL CALL (c, key, missing) {
  MATCH (:Cluster {id: key[0] + '-' + key[1]})<-[:SPANS]-(subtree)<-[has:HAS_SUBTREE]-(c)
  WHERE missing = []
  RETURN subtree, has ORDER BY has.count DESC, subtree.id LIMIT $top
}
WITH * WHERE has IS NOT NULL OR missing <> []
RETURN c.name AS collection, coalesce(subtree.newick, subtree.id) AS subtree, has.frequency AS f_g,
  has.low AS low, has.high AS high, missing
ORDER BY missing <> [], collection, f_g DESC, subtree
