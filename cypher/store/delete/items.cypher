// Deletes some of the items that nothing refers to.
// Takes:   $limit INTEGER.
// Returns: done INTEGER; repeat until it is below the limit.
MATCH (item:Item)
WHERE NOT EXISTS { (item)--() } AND item.key IS NOT NULL AND item.spelling IS NOT NULL
WITH item LIMIT $limit
DELETE item
RETURN count(*) AS done
