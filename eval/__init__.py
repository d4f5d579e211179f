"""Scores and playtest reports."""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, so that only training pays for torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
