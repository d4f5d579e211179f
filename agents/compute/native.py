"""Compiling with Numba, without writing into the installation."""

from collections.abc import Callable
from typing import Any

from numba import config, njit

_CACHES = "UserProvidedCacheLocator,UserWideCacheLocator"
"""NUMBA_CACHE_DIR, else the user's cache folder. Left alone, Numba keeps its code beside the source."""


def native(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """`function` as machine code. Where no cache can be written, each process compiles it anew."""
    settings: Any = config  # It makes its names at run time.
    before, settings.CACHE_LOCATOR_CLASSES = settings.CACHE_LOCATOR_CLASSES, _CACHES
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:
        return njit(**options)(function)
    finally:
        settings.CACHE_LOCATOR_CLASSES = before
