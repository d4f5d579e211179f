"""Training an agent by PPO, and the folder that a run leaves."""
