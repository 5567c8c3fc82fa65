// A subtree is one node, whichever collections hold it.
CREATE CONSTRAINT subtree_id IF NOT EXISTS FOR (node:Subtree) REQUIRE node.id IS UNIQUE
