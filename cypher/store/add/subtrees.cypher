// Makes new subtrees with all their links. Each node that they need is looked up once.
// Takes:   $token STRING; $items INTEGER, the size of a dendrogram;
//          $labels, $earlier and $clusters LIST<STRING>, the stored nodes that are needed;
//          a place for each subtree in $id, $size, $nodes, $newick, $count, $frequency, $low,
//          $high, $height and $spans, which is a place in $clusters;
//          a place for each link in $parent and $child, which are places in the list of $labels,
//          $earlier and the new subtrees.
// Returns: done INTEGER; no row if a needed node is missing.
MATCH (collection:Pending {token: $token})
CALL () {
  UNWIND range(0, size($labels) - 1) AS i
  MATCH (item:Item {label: $labels[i]})
  USING INDEX item:Item(label)
  WITH item ORDER BY i
  RETURN collect(item) AS items
}
CALL () {
  UNWIND range(0, size($earlier) - 1) AS i
  MATCH (subtree:Subtree {id: $earlier[i]})
  USING INDEX subtree:Subtree(id)
  WITH subtree ORDER BY i
  RETURN collect(subtree) AS earlier
}
CALL () {
  UNWIND range(0, size($clusters) - 1) AS i
  MATCH (cluster:Cluster {id: $clusters[i]})
  USING INDEX cluster:Cluster(id)
  WITH cluster ORDER BY i
  RETURN collect(cluster) AS clusters
}
WITH collection, clusters, items + earlier AS stored
WHERE size(stored) = size($labels) + size($earlier) AND size(clusters) = size($clusters)
CALL (collection, clusters) {
  UNWIND range(0, size($id) - 1) AS i
  WITH i, clusters[$spans[i]] AS cluster
  CREATE (collection)-[:HAS_SUBTREE {
    count: $count[i], frequency: $frequency[i], low: $low[i], high: $high[i], height: $height[i]
  }]->(subtree:Subtree {id: $id[i], size: $size[i], nodes: $nodes[i], newick: $newick[i]})
    -[:SPANS]->(cluster)
  FOREACH (_ IN CASE $size[i] WHEN $items THEN [1] END |
    SET subtree:Dendrogram
    CREATE (collection)-[:HAS_DENDROGRAM {count: $count[i], frequency: $frequency[i]}]->(subtree))
  RETURN collect(subtree) AS made
}
WITH stored + made AS known, size(made) AS done
CALL (known) {
  UNWIND range(0, size($parent) - 1) AS i
  WITH known[$parent[i]] AS parent, known[$child[i]] AS child
  CREATE (parent)-[:CHILD]->(child)
}
RETURN done
