// Fails if the transaction that holds the lock has ended.
RETURN 1
