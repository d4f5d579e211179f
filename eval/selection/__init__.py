"""Choosing between policies by playing them, within a budget."""
