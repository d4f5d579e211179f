"""Where replies come from, and the cassettes that keep them."""
