// Unlinks subtrees from a pending collection, and deletes those that no other one holds.
// Takes:   $token STRING; $rows LIST<STRING>, their ids.
UNWIND $rows AS id
MATCH (subtree:Subtree {id: id})
USING INDEX subtree:Subtree(id)
WITH subtree, EXISTS { (subtree)<-[:HAS_SUBTREE]-(other) WHERE other.token <> $token } AS shared
CALL (subtree, shared) {
  WITH * WHERE NOT shared
  DETACH DELETE subtree
}
WITH subtree WHERE shared
MATCH (subtree)<-[link:HAS_SUBTREE|HAS_DENDROGRAM]-(holder) WHERE holder.token = $token
DELETE link
WITH DISTINCT subtree WHERE NOT EXISTS { (subtree)<-[:HAS_DENDROGRAM]-() }
REMOVE subtree:Dendrogram
