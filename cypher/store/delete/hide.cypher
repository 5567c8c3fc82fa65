// The first step of deleting: from here on no reader sees the collection.
// Takes:   $name STRING.
MATCH (collection:Collection {name: $name})
REMOVE collection:Collection
SET collection:Pending
WITH collection
MATCH (study:Study)-[link:HAS_COLLECTION]->(collection)
DELETE link
WITH study WHERE NOT EXISTS { (study)--() }
DELETE study
