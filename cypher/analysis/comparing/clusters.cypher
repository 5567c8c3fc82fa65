// The clusters of collections over the same items, each with its frequency wherever it is held.
// Takes:   $names LIST<STRING>.
// Returns: columns with a place for each cluster: members, as a list of labels or as `bits`, and
//          cells, each a list of [place in $names, frequency, low, high].
UNWIND range(0, size($names) - 1) AS place
MATCH (:Collection {name: $names[place]})-[has:HAS_CLUSTER]->(cluster)
WITH cluster, collect(has.bits)[0] AS bits,
  collect([toFloat(place), has.frequency, coalesce(has.low, NaN), coalesce(has.high, NaN)]) AS cells
RETURN collect(coalesce(bits, cluster.members)) AS members, collect(cells) AS cells
