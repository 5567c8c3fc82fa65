// Returns: keys LIST<STRING>, every property that some collection has.
MATCH (c:Collection)
UNWIND keys(c) AS key
RETURN collect(DISTINCT key) AS keys
