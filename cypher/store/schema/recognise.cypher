// Whose database this is.
// Returns: stores LIST<MAP>, up to two Store nodes; labels LIST<STRING>, those of ours in use.
// Cost:    the first node of each label.
RETURN COLLECT { MATCH (store:Store) RETURN properties(store) LIMIT 2 } AS stores,
  [found IN [
    ['Store', EXISTS { (:Store) }], ['Study', EXISTS { (:Study) }],
    ['Collection', EXISTS { (:Collection) }], ['Pending', EXISTS { (:Pending) }],
    ['Item', EXISTS { (:Item) }], ['Cluster', EXISTS { (:Cluster) }],
    ['Subtree', EXISTS { (:Subtree) }], ['Dendrogram', EXISTS { (:Dendrogram) }],
    ['Instance', EXISTS { (:Instance) }], ['Forest', EXISTS { (:Forest) }],
    ['Tie', EXISTS { (:Tie) }], ['Aggregate', EXISTS { (:Aggregate) }],
    ['Reduction', EXISTS { (:Reduction) }], ['Factor', EXISTS { (:Factor) }],
    ['Level', EXISTS { (:Level) }]
  ] WHERE found[1] | found[0]] AS labels
