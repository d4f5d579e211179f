"""Improving constants and weights without a model."""
