// Marks the database as a store of ours.
// Takes:   $format INTEGER.
MERGE (store:Store {application: 'dendrograph'})
ON CREATE SET store.format = $format
