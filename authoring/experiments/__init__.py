"""The experiments of the BlendRL paper."""
