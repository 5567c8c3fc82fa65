"""Pictures of results. Each function takes and returns matplotlib axes."""
