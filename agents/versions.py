"""The versions of what a result depends on."""

import platform
from importlib.metadata import PackageNotFoundError, version


def installed_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def library_versions() -> dict[str, str]:
    names = ("blendsmith", "ale-py", "ocatari", "hackatari", "gymnasium", "numpy", "torch", "openai")
    return {"python": platform.python_version()} | {name: found for name in names if (found := installed_version(name))}
