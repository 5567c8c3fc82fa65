// Turns a pending collection into a Collection, and in the same step hides any that had its name.
// Takes:   $token STRING; $study STRING; $properties MAP, with its name.
// Returns: replaced BOOLEAN; no row if the pending collection has gone.
MATCH (new:Pending {token: $token})
OPTIONAL MATCH (old:Collection {name: $properties.name})
REMOVE old:Collection
SET old:Pending
WITH new, old
SET new += $properties
REMOVE new:Pending
SET new:Collection
MERGE (study:Study {name: $study})
CREATE (study)-[:HAS_COLLECTION]->(new)
WITH old
CALL (old) {
  MATCH (former:Study)-[link:HAS_COLLECTION]->(old)
  DELETE link
  WITH former WHERE NOT EXISTS { (former)--() }
  DELETE former
}
RETURN old IS NOT NULL AS replaced
