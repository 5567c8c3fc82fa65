// Takes:   $name STRING.
// Returns: ids LIST<STRING> and counts LIST<NUMBER>, of a collection's dendrograms.
MATCH (:Collection {name: $name})-[has:HAS_DENDROGRAM]->(dendrogram)
RETURN collect(dendrogram.id) AS ids, collect(has.count) AS counts
