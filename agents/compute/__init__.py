"""Graphs of batched array operations, run by a compiled kernel to play and by torch to differentiate."""
