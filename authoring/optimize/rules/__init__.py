"""Choosing the subset of some policies' rules that plays best."""
