// What a comparison must know of some collections. Those with the same items come together.
// Takes:   $names LIST<STRING>.
// Returns: labels LIST<STRING>, their items; abouts LIST<MAP>, some properties of each.
MATCH (c:Collection) WHERE c.name IN $names
WITH c.item_set AS item_set, collect(c) AS alike
WITH alike, alike[0] AS first
RETURN [(first)-[has:HAS_ITEM]->(item) WHERE has.dropped IS NULL | item.label] AS labels,
  [c IN alike | c {
    .name, .kind, .exact, .floor, .sample, .total, .complete, .rooted, .root_item, .outgroup,
    .token, .row_numbers, .checksum, .sheet, .transpose
  }] AS abouts
