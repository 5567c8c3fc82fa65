// An item's usual companions: how often each other item is in the first cluster that it joins.
// Without a root, they are those at its fork, less the largest branch there.
// :param {item: 'a', collections: null, top: 10}
// Takes:   $item STRING; $collections LIST<STRING>, or null for all.
//          $top INTEGER, the rows for each collection.
// Returns: companion; share, with low and high if it is an estimate.
// Cost:    one hop for each subtree that the item is a child of.
MATCH (c:Collection) WHERE $collections IS NULL OR c.name IN $collections
OPTIONAL CALL (c) {
  MATCH (item:Item {spelling: replace(normalize($item), '_', ' ')})<-[has:HAS_ITEM]-(c)
  WHERE has.dropped IS NULL
  RETURN item ORDER BY item.label <> $item LIMIT 1
}
WITH c, item, c.rooted OR c.outgroup AS rooted
OPTIONAL CALL (c, item, rooted) {
  WITH CASE WHEN NOT rooted
    THEN [(c)-[:HAS_ITEM]->(other) WHERE other <> item | other.label] END AS others
  MATCH (item)<-[:CHILD]-(parent)<-[has:HAS_SUBTREE]-(c)
  WITH others, has, CASE WHEN NOT rooted AND item.label = c.root_item
    THEN [(parent)-[:CHILD]->(rest:Subtree) | rest][0] ELSE parent END AS fork
  WITH others, sum(has.count) AS count, [(fork)-[:CHILD]->(child) WHERE child <> item |
    coalesce([(child)-[:SPANS]->(cluster) | cluster.members][0], [child.label])] AS branches
  WITH count, CASE WHEN rooted THEN branches
    ELSE branches + [[x IN others WHERE none(branch IN branches WHERE x IN branch)]] END AS branches
  UNWIND [x IN branches WHERE rooted OR any(y IN branches WHERE size(y) > size(x))] AS branch
  UNWIND branch AS companion
  RETURN companion, sum(count) AS count ORDER BY count DESC, companion LIMIT $top
}
// Wilson's 95% interval, if the stored dendrograms are a sample.
WITH c, item, companion, toFloat(count) / c.total AS share,
  (count + 1.920729) / (c.total + 3.841459) AS centre,
  CASE WHEN c.sample THEN 1.959964 / (c.total + 3.841459)
    * sqrt(abs(count * (1 - toFloat(count) / c.total)) + 0.960365) END AS half
RETURN c.name AS collection, companion, share,
  CASE WHEN centre - half < 1e-6 THEN 0.0 ELSE centre - half END AS low,
  CASE WHEN centre + half > 1 - 1e-6 THEN 1.0 ELSE centre + half END AS high,
  CASE WHEN item IS NULL THEN [$item] ELSE [] END AS missing
ORDER BY size(missing), collection, share DESC, companion
