"""What a playtest shows about a policy. Nothing here is written for one game."""
