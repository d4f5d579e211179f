"""Games, known to the rest of the product only by their specs."""
