// A collection's subtrees as columns, a row for each size, smallest first.
// Takes:   $name STRING.
// Returns: ids, heights and children, which are ids, or for an item the first of its key.
MATCH (:Collection {name: $name})-[has:HAS_SUBTREE]->(subtree)
WITH subtree.size AS size, collect(subtree.id) AS ids,
  collect(coalesce(has.height, NaN)) AS heights,
  collect([(subtree)-[:CHILD]->(child) | coalesce(child.key[0], child.id)]) AS children
RETURN ids, heights, children ORDER BY size
