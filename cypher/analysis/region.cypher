// How long a walk to the smallest certain superset of some items would be.
// Takes:   $name STRING, a collection that has all the items; $labels LIST<STRING>.
// Returns: items INTEGER, the size of that superset; tops INTEGER, the subtrees that span it.
MATCH (:Collection {name: $name})-[:HAS_CLUSTER {certain: true}]->(cluster)
WHERE cluster.size >= size($labels)
WITH cluster ORDER BY cluster.size
WITH cluster WHERE size([member IN cluster.members WHERE member IN $labels]) = size($labels)
WITH cluster LIMIT 1
RETURN cluster.size AS items, COUNT { (cluster)<-[:SPANS]-() } AS tops
