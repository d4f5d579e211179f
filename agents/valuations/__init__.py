"""`valuations.py`: a subset of Python, compiled and never executed."""
