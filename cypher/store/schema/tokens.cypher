// What is published now. A collection gets a new token each time that it is written.
// Returns: tokens LIST<STRING>.
MATCH (collection:Collection)
RETURN collect(collection.token) AS tokens
