// Takes:   $name STRING.
// Returns: data, the packed tie forest; lists BOOLEAN. No row if the collection has none.
MATCH (:Collection {name: $name})-[:HAS_FOREST]->(forest)
RETURN forest.data AS data, forest.lists AS lists
