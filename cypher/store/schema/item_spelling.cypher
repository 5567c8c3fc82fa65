// Finds the labels that differ from a given one only by _ and space.
CREATE INDEX item_spelling IF NOT EXISTS FOR (node:Item) ON (node.spelling)
