// A collection's items, and the labels that were dropped as identical to them.
// Takes:   $name STRING.
// Returns: entries LIST<[label, same_as, dropped, height]>.
MATCH (:Collection {name: $name})-[has:HAS_ITEM]->(item)
RETURN collect([item.label, has.same_as, has.dropped, has.height]) AS entries
