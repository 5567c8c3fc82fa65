// A name is one study.
CREATE CONSTRAINT study_name IF NOT EXISTS FOR (node:Study) REQUIRE node.name IS UNIQUE
