"""The chain of prompts, the revise loop, and replay."""
