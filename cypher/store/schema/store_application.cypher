// Two first writers make one Store.
CREATE CONSTRAINT store_application IF NOT EXISTS FOR (node:Store) REQUIRE node.application IS UNIQUE
