// Takes:   $name STRING.
// Returns: of STRING, a dendrogram's id; instance MAP. The rows are in no order.
MATCH (:Collection {name: $name})-[:HAS_INSTANCE]->(instance)-[:OF]->(dendrogram)
RETURN dendrogram.id AS of, properties(instance) AS instance
