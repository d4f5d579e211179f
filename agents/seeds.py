"""Separate ranges of seeds, so that a reported score comes from games that no authoring or training has seen.

Seeds below 1,000,000 are for reported scores. The emulator takes seeds below 2**31.
"""

DESCRIPTION = 1_000_000
PLAYTEST = 2_000_000
VALIDATION = 900_000_000
TRAINING = 1_000_000_000
LIMIT = 2**31
MAX_GAMES = 100_000
"""In one evaluation or playtest, all of whose steps stay in memory."""
