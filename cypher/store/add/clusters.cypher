// Makes clusters that have no node yet.
// Takes:   $token STRING; $rows LIST<{id, members}>.
// Returns: done INTEGER.
MATCH (:Pending {token: $token})
UNWIND $rows AS row
CREATE (:Cluster {id: row.id, size: size(row.members), members: row.members})
RETURN count(*) AS done
