// The clusters on which a collection's dendrograms disagree most: those nearest to one half.
// :param {collection: 'first'}
// Takes:   $collection STRING.
// Returns: members; f_s, with low and high if it is an estimate; the range of its heights.
// Cost:    one hop for each cluster.
MATCH (:Collection {name: $collection})-[has:HAS_CLUSTER {certain: false}]->(cluster)
WHERE has.frequency < 1 OR has.low IS NULL
RETURN cluster.members AS members, has.frequency AS f_s, has.low AS low, has.high AS high,
  has.min_height AS min_height, has.max_height AS max_height
ORDER BY abs(f_s - 0.5), size(members), members
