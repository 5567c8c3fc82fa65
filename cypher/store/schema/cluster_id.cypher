// A set of items is one node. The id is indexed, since a list of members is too long for a key.
CREATE CONSTRAINT cluster_id IF NOT EXISTS FOR (node:Cluster) REQUIRE node.id IS UNIQUE
