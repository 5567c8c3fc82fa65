"""The structures that every analysis produces: dendrograms, collections and runs."""
