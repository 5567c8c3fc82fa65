// Keeps the packed tie forest.
// Takes:   $token STRING; $data, its bytes; $lists BOOLEAN, whether the dendrograms come from it.
MATCH (collection:Pending {token: $token})
CREATE (collection)-[:HAS_FOREST]->(:Forest {data: $data, lists: $lists})
