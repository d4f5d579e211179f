"""Finding a policy by folder or by name."""

from pathlib import Path

from ..errors import InputError, suggestion
from .model import Policy

SHIPPED = Path(__file__).parents[2] / "generated"
LOCAL = Path("generated")


def shipped_names() -> list[str]:
    """Of policies and of trained runs."""
    return sorted({path.parent.name for path in SHIPPED.glob("*/*.json")})


def find_folder(name: str | Path) -> Path:
    """The folder itself, else that name under ./generated, else the shipped policy."""
    for folder in (Path(name), LOCAL / name, SHIPPED / name):
        if folder.is_dir():
            return folder
    if Path(name).is_file():
        raise InputError(f"{name} is a file. Give the folder that holds the policy or run.")
    raise InputError(f"There is no folder or shipped policy {str(name)!r}. {suggestion(str(name), shipped_names())}")


def load_policy(name: str | Path) -> Policy:
    return Policy.load(find_folder(name))
