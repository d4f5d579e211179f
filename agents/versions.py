"""The versions of what a result depends on."""

import platform
from importlib.metadata import version


def library_versions() -> dict[str, str]:
    names = ("blendsmith", "ale-py", "ocatari", "hackatari", "gymnasium", "numpy", "torch", "openai")
    return {"python": platform.python_version()} | {name: version(name) for name in names}
