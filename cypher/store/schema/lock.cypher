// Takes the writer's lock, which lasts as long as the transaction. It is never committed.
// Returns: held INTEGER, 1; pending INTEGER, the unfinished collections that earlier writers left.
MATCH (store:Store {application: 'dendrograph'})
SET store.writing = true
WITH count(store) AS held
RETURN held, COUNT { (:Pending) } AS pending
