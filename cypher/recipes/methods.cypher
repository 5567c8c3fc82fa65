// The collections, by study and by how they were made.
// :param {where: {study: 'default', linkage: ['average', 'complete']}}
// Takes:   $where MAP, or null: a value, or a list of them, for any property or for study.
// Returns: a row for each collection that matches them all.
MATCH (study:Study)-[:HAS_COLLECTION]->(c:Collection)
WITH c {.*, study: study.name} AS about
WHERE all(key IN keys(coalesce($where, {})) WHERE
  any(wanted IN [] + $where[key] WHERE about[key] = wanted
    OR toLower(toStringOrNull(about[key])) = toLower(toString(wanted))
    OR toFloatOrNull(about[key]) = about[key] AND about[key] = toFloatOrNull(wanted)))
RETURN about.name AS collection, about.study AS study, about.kind AS kind, about.metric AS metric,
  about.linkage AS linkage, about.scale AS scale, about.source AS source, about.items AS items
ORDER BY study, collection
