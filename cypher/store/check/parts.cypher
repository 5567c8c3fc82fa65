// An instance is of one of its collection's dendrograms, and a tie joins as many as its size.
CALL () {
  MATCH (c:Collection)-[:HAS_INSTANCE]->(instance)
  WHERE COUNT { (instance)-[:OF]->()<-[:HAS_DENDROGRAM]-(c) } <> 1
  RETURN c.name + ': instance ' + instance.position AS example
  UNION ALL
  MATCH (c:Collection)-[:HAS_TIE]->(tie) WHERE COUNT { (tie)-[:JOINS]->() } <> tie.size
  RETURN c.name + ': tie ' + tie.position AS example
}
RETURN example LIMIT 5
