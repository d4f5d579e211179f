"""The comparisons in docs/optimize.md."""
