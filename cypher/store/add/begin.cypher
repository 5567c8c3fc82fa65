// Starts a collection where no reader looks.
// Takes:   $token STRING, which every later step names it by.
MERGE (:Pending {token: $token})
