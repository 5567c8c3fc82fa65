// Takes:   $name STRING.
// Returns: about MAP, the collection's properties with its study; no row if there is none.
MATCH (study:Study)-[:HAS_COLLECTION]->(collection:Collection {name: $name})
RETURN collection {.*, study: study.name, created: toString(collection.created)} AS about
