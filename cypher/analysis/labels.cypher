// Every label of the given collections.
// Takes:   $collections LIST<STRING>, or null for all.
// Returns: labels LIST<STRING>.
MATCH (item:Item)
WHERE EXISTS { (item)<-[:HAS_ITEM]-(c:Collection) WHERE $collections IS NULL OR c.name IN $collections }
RETURN collect(item.label) AS labels
