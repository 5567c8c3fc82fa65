// A pending collection's subtrees, largest first. In that order each has lost its parents before
// it goes, so no transaction grows past its batch.
// Takes:   $token STRING.
// Returns: ids LIST<STRING>, a row for each size.
MATCH (:Pending {token: $token})-[:HAS_SUBTREE]->(subtree)
WITH subtree.size AS size, collect(subtree.id) AS ids
RETURN ids ORDER BY size DESC
