// Link cliques and families from their items, unless another analysis already has.
// Takes:   $token STRING; $rows LIST<STRING>, distinct cluster ids.
MATCH (:Pending {token: $token})
UNWIND $rows AS id
MATCH (cluster:Cluster {id: id})
WHERE NOT EXISTS { (cluster)<-[:IN_CLIQUE]-() }
UNWIND cluster.members AS label
MATCH (item:Item {label: label})
CREATE (item)-[:IN_CLIQUE]->(cluster)
