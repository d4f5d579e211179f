"""Estimation of distribution with an ILP-assisted deep belief network (Saikia and others, 2016).

The method is patented (CA2967641C, JP6403834B2), so nothing but `author optimize` may depend on this package.
"""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, so that a bad file is refused before torch loads.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
