"""Work on any collection: contrasts, consensus, restriction and conversion."""
