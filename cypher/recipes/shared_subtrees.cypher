// The largest subtrees that two collections both store, whole dendrograms first.
// The items may differ. Without roots, only whole dendrograms count.
// :param {collection: 'first', other: 'second', top: 20}
// Takes:   $collection and $other STRING; $top INTEGER.
// Returns: subtree, in Newick if it is small, or else its id; f_g and other_f_g, each with its
//          bounds if it is an estimate.
// Cost:    one hop for each subtree of the first.
MATCH (a:Collection {name: $collection}), (b:Collection {name: $other})
MATCH (a)-[p:HAS_SUBTREE]->(subtree)<-[q:HAS_SUBTREE]-(b)
WITH p, q, subtree, subtree.size = a.items AND subtree.size = b.items AS dendrogram,
  (a.rooted OR a.outgroup) AND (b.rooted OR b.outgroup) AS rooted
WHERE rooted OR dendrogram AND NOT a.rooted AND NOT b.rooted
RETURN coalesce(subtree.newick, subtree.id) AS subtree, subtree.size AS size, dendrogram,
  p.frequency AS f_g, p.low AS low, p.high AS high,
  q.frequency AS other_f_g, q.low AS other_low, q.high AS other_high
ORDER BY size DESC, f_g * other_f_g DESC, subtree LIMIT $top
