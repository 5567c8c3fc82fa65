// The clusters that nothing refers to.
// Returns: ids LIST<STRING>; sizes LIST<INTEGER>.
// Cost:    one look at every cluster in the store.
MATCH (cluster:Cluster)
WHERE NOT EXISTS { (cluster)--() } AND cluster.id IS NOT NULL AND cluster.size IS NOT NULL
RETURN collect(cluster.id) AS ids, collect(cluster.size) AS sizes
