// Clusters with their frequencies in some collections. A report shows this with its values filled in.
// Takes:   $ids LIST<STRING>; $collections LIST<STRING>.
// Returns: a row for each collection that holds one of the clusters: f_s FLOAT, with low and high
//          if it is an estimate; members LIST<STRING>.
// Cost:    one index seek for each id.
MATCH (c:Collection)-[has:HAS_CLUSTER]->(cluster:Cluster)
WHERE cluster.id IN $ids
  AND c.name IN $collections
RETURN c.name AS collection, has.frequency AS f_s,
  has.low AS low, has.high AS high, cluster.members AS members
