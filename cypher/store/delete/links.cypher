// Unlinks some of a pending collection's clusters and items.
// Takes:   $token STRING; $limit INTEGER.
// Returns: done INTEGER; repeat until it is below the limit.
MATCH (:Pending {token: $token})-[link:HAS_CLUSTER|HAS_ITEM]->()
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS done
