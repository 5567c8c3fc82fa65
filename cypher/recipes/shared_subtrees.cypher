// The largest subtrees that two collections both store, whole dendrograms first.
// The items may differ. Without roots, only whole dendrograms count.
// :param {collection: 'first', other: 'second', top: 20}
// Takes:   $collection and $other STRING; $top INTEGER.
// Returns: subtree, in Newick if it is small, or else its id; f_g and other_f_g, each with its
//          bounds if it is an estimate.
//          If the two cannot be compared as they are stored, a single row says why in problem.
// Cost:    one hop for each subtree of the first.
MATCH (a:Collection {name: $collection}), (b:Collection {name: $other})
WITH a, b, (a.rooted OR a.outgroup) AND (b.rooted OR b.outgroup) AS rooted
WITH *, CASE WHEN NOT rooted AND coalesce(a.root_item, '') <> coalesce(b.root_item, '')
  THEN 'The roots differ. Use `compare`.' END AS problem
OPTIONAL MATCH (a)-[p:HAS_SUBTREE]->(subtree)<-[q:HAS_SUBTREE]-(b) WHERE problem IS NULL
WITH *, subtree.size = a.items AND subtree.size = b.items AS dendrogram
WHERE problem IS NOT NULL OR dendrogram OR (rooted AND subtree IS NOT NULL)
RETURN coalesce(subtree.newick, subtree.id) AS subtree, subtree.size AS size, dendrogram,
  p.frequency AS f_g, p.low AS low, p.high AS high,
  q.frequency AS other_f_g, q.low AS other_low, q.high AS other_high, problem
ORDER BY size DESC, f_g * other_f_g DESC, subtree LIMIT $top
