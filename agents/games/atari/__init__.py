"""Atari games: the emulator, and one adapter per game."""
