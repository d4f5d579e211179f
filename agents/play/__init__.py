"""Playing whole games."""
