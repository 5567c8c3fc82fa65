// Takes:   $rows LIST<STRING>, ids of clusters.
// Returns: ids LIST<STRING>, those that have no node yet.
UNWIND $rows AS id
OPTIONAL MATCH (cluster:Cluster {id: id})
USING INDEX cluster:Cluster(id)
WITH id WHERE cluster IS NULL
RETURN collect(id) AS ids
