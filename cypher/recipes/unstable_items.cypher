// The items that move most, by how often each is in the first cluster that it usually joins.
// :param {collection: 'first'}
// Takes:   $collection STRING, which is rooted or has an outgroup; else problem says so.
// Returns: item; places, how many different clusters it joins first among the stored dendrograms;
//          usual, the commonest of them; share, with low and high if it is an estimate.
// Cost:    one hop for each subtree that has an item as a child.
MATCH (c:Collection {name: $collection})
WITH c, CASE WHEN NOT (c.rooted OR c.outgroup)
  THEN 'This needs a root. Import the trees with --outgroup or --rooted.' END AS problem
OPTIONAL CALL (c, problem) {
  WITH c WHERE problem IS NULL
  MATCH (c)-[has:HAS_SUBTREE]->(parent)-[:CHILD]->(item:Item), (parent)-[:SPANS]->(cluster)
  WITH item, cluster, sum(has.count) AS count ORDER BY count DESC, cluster.size, cluster.id
  WITH item, count(*) AS places, collect(cluster)[0] AS usual, max(count) AS count WHERE places > 1
  RETURN item, places, usual, count
}
// Wilson's 95% interval, if the stored dendrograms are a sample.
WITH item, places, usual, problem, toFloat(count) / c.total AS share,
  (count + 1.920729) / (c.total + 3.841459) AS centre,
  CASE WHEN c.sample THEN 1.959964 / (c.total + 3.841459)
    * sqrt(abs(count * (1 - toFloat(count) / c.total)) + 0.960365) END AS half
WHERE item IS NOT NULL OR problem IS NOT NULL
RETURN item.label AS item, places, usual.members AS usual, share,
  CASE WHEN centre - half < 1e-6 THEN 0.0 ELSE centre - half END AS low,
  CASE WHEN centre + half > 1 - 1e-6 THEN 1.0 ELSE centre + half END AS high, problem
ORDER BY share, places DESC, item
