// A name is one collection.
CREATE CONSTRAINT collection_name IF NOT EXISTS FOR (node:Collection) REQUIRE node.name IS UNIQUE
