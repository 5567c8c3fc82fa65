// A subtree has two or more children, and its size, nodes and cluster are the sums of theirs.
MATCH (subtree:Subtree)
WITH subtree, [(subtree)-[:CHILD]->(child) | child] AS children,
  [(subtree)-[:SPANS]->(cluster) | cluster] AS spans
WITH subtree, children, spans, reduce(sum = [0, 0], key IN [child IN children | coalesce(child.key,
    [half IN split(head([(child)-[:SPANS]->(cluster) | cluster.id]), '-') | toInteger(half)])
  ] | [(sum[0] + key[0]) % 0x4000000000000000, (sum[1] + key[1]) % 0x4000000000000000]) AS key
WHERE NOT coalesce(size(children) > 1 AND size(spans) = 1
  AND spans[0].size = subtree.size AND spans[0].id = key[0] + '-' + key[1]
  AND subtree.size = reduce(sum = 0, child IN children | sum + coalesce(child.size, 1))
  AND subtree.nodes = reduce(sum = 1, child IN children | sum + coalesce(child.nodes, 0)), false)
RETURN 'subtree ' + coalesce(subtree.id, '?') AS example LIMIT 5
