"""One HTML file that explains a result and needs no network."""
