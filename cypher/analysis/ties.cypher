// Why clusters are uncertain: the ties of a run, lowest first.
// Takes:   $name STRING; $most INTEGER, the members to give of each cluster.
// Returns: height FLOAT; size INTEGER, the clusters that are tied; sizes LIST<INTEGER>, their
//          numbers of items; clusters LIST<LIST<STRING>>, their members.
MATCH (:Collection {name: $name})-[:HAS_TIE]->(tie:Tie)
WITH tie ORDER BY tie.height, tie.position
RETURN tie.height AS height, tie.size AS size, tie.sizes AS sizes, COLLECT {
  MATCH (tie)-[joins:JOINS]->(joined)
  RETURN coalesce(joined.members[..$most], [joined.label]) ORDER BY joins.position
} AS clusters
