// What each shared node's identity is made from. Cypher has no BLAKE2b, so Python compares them.
// Takes:   $share INTEGER, below $shares INTEGER: which part of the nodes to give.
// Returns: items LIST<[label, key]>; clusters LIST<[id, size, members]>;
//          subtrees LIST<[id, labels of its items, ids of its subtrees]>.
RETURN COLLECT { MATCH (item:Item) WHERE $share = 0 RETURN [item.label, item.key] } AS items,
  COLLECT {
    MATCH (cluster:Cluster) WHERE coalesce(cluster.size, 0) % $shares = $share
    RETURN [cluster.id, cluster.size, cluster.members]
  } AS clusters,
  COLLECT {
    MATCH (subtree:Subtree) WHERE coalesce(subtree.size, 0) % $shares = $share
    RETURN [subtree.id, [(subtree)-[:CHILD]->(child:Item) | child.label],
      [(subtree)-[:CHILD]->(child:Subtree) | child.id]]
  } AS subtrees
