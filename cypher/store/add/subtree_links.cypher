// Links a pending collection to those of its subtrees that are stored already.
// Takes:   $token STRING; $items INTEGER, the size of a dendrogram; and a place for each subtree
//          in $id, $size, $count, $frequency, $low, $high and $height.
// Returns: places LIST<INTEGER>, of those that were found.
MATCH (collection:Pending {token: $token})
UNWIND range(0, size($id) - 1) AS i
MATCH (subtree:Subtree {id: $id[i]})
USING INDEX subtree:Subtree(id)
CREATE (collection)-[:HAS_SUBTREE {
  count: $count[i], frequency: $frequency[i], low: $low[i], high: $high[i], height: $height[i]
}]->(subtree)
FOREACH (_ IN CASE $size[i] WHEN $items THEN [1] END |
  SET subtree:Dendrogram
  CREATE (collection)-[:HAS_DENDROGRAM {count: $count[i], frequency: $frequency[i]}]->(subtree))
RETURN collect(i) AS places
