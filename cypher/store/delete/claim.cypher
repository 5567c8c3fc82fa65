// Gives each pending collection a new token, so that its old writer can add nothing more.
// Returns: token STRING; subtrees INTEGER.
MATCH (pending:Pending) WHERE pending.token IS NOT NULL
SET pending.token = randomUUID()
RETURN pending.token AS token, COUNT { (pending)-[:HAS_SUBTREE]->() } AS subtrees
