"""The agent: networks, the logic policy, and their blend."""
