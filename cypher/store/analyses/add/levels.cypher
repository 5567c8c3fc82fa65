// Record which configurations have each value of each parameter.
// Takes:   $token STRING; $rows LIST<{parameter, value, labels}>.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
CREATE (collection)-[:HAS_LEVEL]->(level:Level {parameter: row.parameter, value: row.value})
WITH level, row
UNWIND row.labels AS label
MATCH (item:Item {label: label})
CREATE (level)-[:APPLIES_TO]->(item)
