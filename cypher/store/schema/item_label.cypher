// One label is one item in every study.
CREATE CONSTRAINT item_label IF NOT EXISTS FOR (node:Item) REQUIRE node.label IS UNIQUE
