// A collection's ties in the order of the run.
// Takes:   $name STRING.
// Returns: height FLOAT; clusters, each as its members, or as its `bits` where it has them.
MATCH (collection:Collection {name: $name})-[:HAS_TIE]->(tie)
WITH collection, tie ORDER BY tie.position
RETURN tie.height AS height, COLLECT {
  MATCH (tie)-[joins:JOINS]->(joined)
  OPTIONAL MATCH (joined)<-[has:HAS_CLUSTER]-(holder) WHERE holder = collection
  RETURN coalesce(has.bits, joined.members, [joined.label]) ORDER BY joins.position
} AS clusters
