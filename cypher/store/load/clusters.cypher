// A collection's clusters. The members of a large one come as its `bits`, which are far shorter.
// Takes:   $name STRING.
// Returns: entries LIST<[MAP, members]>, in a few rows.
MATCH (:Collection {name: $name})-[has:HAS_CLUSTER]->(cluster)
WITH cluster.size % 16 AS share,
  collect([properties(has), CASE WHEN has.bits IS NULL THEN cluster.members END]) AS entries
RETURN entries
