"""A policy: its files, and the program that they compile to."""
