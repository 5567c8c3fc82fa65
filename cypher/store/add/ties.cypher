// Keeps the ties of a run. Each joins clusters, given by id, and single items, given by label.
// Takes:   $token STRING; $rows LIST<{position, height, sizes, joins LIST<STRING>}>.
// Returns: done INTEGER.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
CREATE (collection)-[:HAS_TIE]->(tie:Tie {
  position: row.position, height: row.height, size: size(row.sizes), sizes: row.sizes
})
WITH tie, row
CALL (tie, row) {
  UNWIND range(0, size(row.sizes) - 1) AS i
  OPTIONAL MATCH (item:Item {label: CASE WHEN row.sizes[i] = 1 THEN row.joins[i] END})
  USING INDEX item:Item(label)
  OPTIONAL MATCH (cluster:Cluster {id: CASE WHEN row.sizes[i] > 1 THEN row.joins[i] END})
  USING INDEX cluster:Cluster(id)
  WITH i, coalesce(item, cluster) AS joined
  CREATE (tie)-[:JOINS {position: i}]->(joined)
}
RETURN count(*) AS done
