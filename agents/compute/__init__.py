"""Graphs of batched array operations, run by NumPy to play and by torch to differentiate."""
