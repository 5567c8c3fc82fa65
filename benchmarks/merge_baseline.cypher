// The usual way to load such a graph: MERGE throughout, in batches, on one thread.
// Takes:   $token STRING; $rows LIST<MAP>, subtrees with children before parents.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
MERGE (subtree:Subtree {id: row.id})
ON CREATE SET subtree.size = row.size, subtree.nodes = row.nodes
MERGE (collection)-[has:HAS_SUBTREE]->(subtree)
SET has.count = row.count, has.frequency = row.frequency, has.height = row.height
WITH collection, subtree, row
MATCH (cluster:Cluster {id: row.cluster})
MERGE (subtree)-[:SPANS]->(cluster)
FOREACH (_ IN CASE WHEN row.root THEN [1] END |
  SET subtree:Dendrogram
  MERGE (collection)-[has:HAS_DENDROGRAM]->(subtree)
  SET has.count = row.count, has.frequency = row.frequency)
WITH subtree, row
CALL (subtree, row) {
  UNWIND row.subtrees AS id
  MATCH (child:Subtree {id: id})
  MERGE (subtree)-[:CHILD]->(child)
}
CALL (subtree, row) {
  UNWIND row.items AS label
  MATCH (child:Item {label: label})
  MERGE (subtree)-[:CHILD]->(child)
}
