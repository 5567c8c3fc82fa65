// How many stored subtrees and dendrograms each set of collections has to itself.
// Takes:   $names LIST<STRING>, of collections over the same items; $items INTEGER, how many.
// Returns: holders LIST<INTEGER>, places in $names; subtrees and dendrograms INTEGER.
// Cost:    one hop for each subtree of each collection.
UNWIND range(0, size($names) - 1) AS place
MATCH (:Collection {name: $names[place]})-[:HAS_SUBTREE]->(subtree)
WITH subtree, collect(place) AS holders WHERE size(holders) > 1
RETURN holders, count(*) AS subtrees, count(CASE subtree.size WHEN $items THEN 1 END) AS dendrograms
