// Turns pending collections into Collections, and in the same step hides any that had their names.
// Takes:   $collections LIST<{token STRING, study STRING, properties MAP, with its name}>.
// Returns: replaced BOOLEAN, for each; no row, and no change, if one of them has gone.
WITH all(entry IN $collections WHERE EXISTS { (:Pending {token: entry.token}) }) AS present
UNWIND CASE WHEN present THEN $collections END AS entry
CALL (entry) {
  MATCH (new:Pending {token: entry.token})
  OPTIONAL MATCH (old:Collection {name: entry.properties.name})
  REMOVE old:Collection
  SET old:Pending
  WITH new, old
  SET new += entry.properties
  REMOVE new:Pending
  SET new:Collection
  MERGE (study:Study {name: entry.study})
  CREATE (study)-[:HAS_COLLECTION]->(new)
  WITH old
  CALL (old) {
    MATCH (former:Study)-[link:HAS_COLLECTION]->(old)
    DELETE link
    WITH former WHERE NOT EXISTS { (former)--() }
    DELETE former
  }
  RETURN old IS NOT NULL AS replaced
}
RETURN replaced
