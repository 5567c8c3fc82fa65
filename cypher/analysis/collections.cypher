// What is stored, by study and name.
// Returns: a row for each collection, with its main properties.
MATCH (study:Study)-[:HAS_COLLECTION]->(c:Collection)
RETURN c.name AS name, study.name AS study, c.kind AS kind, c.items AS items,
  c.dendrograms AS dendrograms,
  CASE WHEN c.dendrograms_low IS NOT NULL THEN [c.dendrograms_low, c.dendrograms_high] END
    AS dendrograms_interval,
  c.stored AS stored, c.complete AS complete, c.exact AS exact, c.metric AS metric,
  c.linkage AS linkage, c.source AS source, toString(c.created) AS created
ORDER BY study, name
