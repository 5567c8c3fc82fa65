// Links a pending collection to its items, making those that are new.
// Takes:   $token STRING; $rows LIST<{label, key, spelling, has MAP}>.
// Returns: done INTEGER.
MATCH (collection:Pending {token: $token})
UNWIND $rows AS row
MERGE (item:Item {label: row.label})
ON CREATE SET item.key = row.key, item.spelling = row.spelling
CREATE (collection)-[has:HAS_ITEM]->(item)
SET has = row.has
RETURN count(*) AS done
