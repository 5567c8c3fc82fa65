// Takes:   $spellings LIST<STRING>, labels with _ as space.
// Returns: spellings LIST<STRING>, those that are an item of some collection.
MATCH (item:Item) WHERE item.spelling IN $spellings AND EXISTS { (item)<-[:HAS_ITEM]-(:Collection) }
RETURN collect(DISTINCT item.spelling) AS spellings
