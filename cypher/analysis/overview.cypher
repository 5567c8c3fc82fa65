// What a collection holds beside its dendrograms.
// Takes:   $name STRING.
// Returns: certain INTEGER, its clusters that are in every dendrogram;
//          identical LIST<LIST<STRING>>, its classes of identical items.
MATCH (collection:Collection {name: $name})
RETURN COUNT { (collection)-[:HAS_CLUSTER {certain: true}]->() } AS certain,
  COLLECT {
    MATCH (collection)-[has:HAS_ITEM]->(item) WHERE has.same_as IS NOT NULL
    WITH has.same_as AS first, item.label AS label ORDER BY first, label
    WITH first, collect(label) AS others
    RETURN [first] + others
  } AS identical
