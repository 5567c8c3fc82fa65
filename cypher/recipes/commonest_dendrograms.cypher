// A collection's commonest stored dendrograms.
// :param {collection: 'first', top: 10}
// Takes:   $collection STRING; $top INTEGER.
// Returns: dendrogram, its id; share, with low and high if it is an estimate; instances, by name.
// Cost:    one hop for each dendrogram.
MATCH (c:Collection {name: $collection})-[has:HAS_DENDROGRAM]->(dendrogram)
WITH c, dendrogram, has.count AS count ORDER BY count DESC, dendrogram.id LIMIT $top
// Wilson's 95% interval, if the stored dendrograms are a sample.
WITH c, dendrogram, count, toFloat(count) / c.total AS share,
  (count + 1.920729) / (c.total + 3.841459) AS centre,
  CASE WHEN c.sample THEN 1.959964 / (c.total + 3.841459)
    * sqrt(abs(count * (1 - toFloat(count) / c.total)) + 0.960365) END AS half
// Tied dendrograms are equally common, whatever a sample of them suggests. Of other kinds, one
// that was drawn just once is listed because it was drawn, and may be far rarer.
WITH *, c.kind = 'ties' AND c.sample AS tied
RETURN dendrogram.id AS dendrogram,
  CASE WHEN tied THEN 1 / toFloat(c.dendrograms) ELSE share END AS share,
  CASE WHEN tied THEN 1 / toFloat(c.dendrograms_high)
    WHEN centre - half < 1e-6 OR (c.sample AND count = 1) THEN 0.0 ELSE centre - half END AS low,
  CASE WHEN tied THEN 1 / toFloat(c.dendrograms_low)
    WHEN centre + half > 1 - 1e-6 THEN 1.0 ELSE centre + half END AS high,
  COLLECT {
    MATCH (dendrogram)<-[:OF]-(instance)<-[:HAS_INSTANCE]-(c)
    RETURN instance.name ORDER BY instance.position
  } AS instances, dendrogram.newick AS newick
ORDER BY share DESC, dendrogram
