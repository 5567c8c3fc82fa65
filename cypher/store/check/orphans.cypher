// No node outlives the last thing that refers to it.
MATCH (node)
WHERE CASE
  WHEN node:Subtree THEN NOT EXISTS { (node)<-[:HAS_SUBTREE]-(:Collection) }
  WHEN node:Item THEN NOT EXISTS { (node)--(other) WHERE NOT other:Subtree|Cluster }
  WHEN node:Cluster THEN NOT EXISTS { (node)--(other) WHERE NOT other:Item }
  WHEN node:Study THEN NOT EXISTS { (node)--() }
  WHEN node:Instance|Forest|Tie|Aggregate|Level THEN NOT EXISTS { (node)<--(:Collection) }
  WHEN node:Reduction|Factor THEN NOT EXISTS { (node)<--(:Aggregate) }
  ELSE node:Pending AND node.token IS NOT NULL END
RETURN labels(node)[0] + ' ' + coalesce(node.label, node.id, node.name, elementId(node)) AS example
LIMIT 5
