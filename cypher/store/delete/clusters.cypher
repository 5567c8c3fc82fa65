// Deletes clusters that nothing refers to.
// Takes:   $rows LIST<STRING>, their ids.
UNWIND $rows AS id
MATCH (cluster:Cluster {id: id})
USING INDEX cluster:Cluster(id)
WHERE cluster.members IS NOT NULL
DELETE cluster
