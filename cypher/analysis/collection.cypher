// Takes:   $name STRING.
// Returns: about MAP, the collection's properties with its study and its number of instances;
//          no row if there is none.
MATCH (study:Study)-[:HAS_COLLECTION]->(collection:Collection {name: $name})
RETURN collection {
  .*, study: study.name, created: toString(collection.created),
  instances: COUNT { (collection)-[:HAS_INSTANCE]->() }
} AS about
