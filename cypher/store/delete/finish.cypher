// The last step of deleting. It does nothing if a dying writer's last batch came in meanwhile.
// Takes:   $token STRING.
MATCH (pending:Pending {token: $token})
WHERE NOT EXISTS {
  (pending)-[:HAS_ITEM|HAS_CLUSTER|HAS_SUBTREE|HAS_INSTANCE|HAS_FOREST|HAS_TIE|HAS_AGGREGATE|HAS_LEVEL]->()
}
DETACH DELETE pending
