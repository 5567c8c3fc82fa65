// The values of a collection's parameters.
// Takes:   $collection STRING, its name.
// Returns: parameter STRING, value STRING, labels LIST<STRING>.
MATCH (:Collection {name: $collection})-[:HAS_LEVEL]->(level:Level)
RETURN level.parameter AS parameter, level.value AS value,
  [(level)-[:APPLIES_TO]->(item) | item.label] AS labels
ORDER BY parameter
