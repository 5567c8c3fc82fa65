// Returns: occupied BOOLEAN, whether the database holds anything that restoring would discard.
RETURN EXISTS { MATCH (node) WHERE NOT node:Store } AS occupied
