"""Reading the files that users write, and writing files whole or not at all."""

import json
import os
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError

M = TypeVar("M", bound=BaseModel)


class Record(BaseModel):
    """An immutable value that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def read_text(path: Path, max_bytes: int = 1_000_000) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def describe_invalid(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ").replace("Value error, ", "")
        for fault in error.errors()
    )


def check_format_version(data: object, supported: int, kind: str) -> None:
    """Call it before validating, so that a newer file is named as such and not for its unknown keys."""
    version = data.get("format_version", supported) if isinstance(data, dict) else supported
    if isinstance(version, int) and version > supported:
        raise InputError(
            f"This {kind} has format {version}, newer than this release's {supported}. Upgrade Blendsmith."
        )
    if version != supported:
        raise InputError(f"A {kind}'s format_version is {supported}, not {version!r}.")


def read_record(path: Path, model: type[M], format_version: int, kind: str, max_bytes: int = 1_000_000) -> M:
    try:
        data = json.loads(read_text(path, max_bytes))
        check_format_version(data, format_version, kind)
        return model.model_validate(data)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: the {kind} is cut off or not valid JSON: {error.msg}.") from None
    except ValidationError as error:
        raise InputError(f"{path} is not a {kind}: {describe_invalid(error)}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a crash or a full disk, `path` holds either its old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
