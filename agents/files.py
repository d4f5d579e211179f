"""Reading the files that users write, and writing files whole or not at all."""

import json
import os
import re
import tomllib
from io import StringIO
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError, look_alike

MAX_BYTES = 1_000_000
_MAX_FAULTS = 10


class Record(BaseModel):
    """An immutable value that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Unreadable(InputError):
    """A file's content is not what it should be."""

    def __init__(self, path: Path, message: str, line: int | None = None) -> None:
        super().__init__(path, message, line)
        self.path, self.message, self.line = path, message, line

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """From UTF-8, with or without a byte-order mark, and with any line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise Unreadable(path, f"This file is larger than the limit of {max_bytes:,} bytes.")
        return plain_lines(data.decode())
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(path, "This is not UTF-8 text. Save it as UTF-8.", line) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def plain_lines(text: str) -> str:
    return StringIO(text.removeprefix("\ufeff"), newline=None).read()


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        code = re.sub("#.*", "", text)
        raise Unreadable(path, f"This is not valid TOML: {error}.{look_alike(code)}") from None


def describe_invalid(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ").replace("Value error, ", "")
        for fault in error.errors()[:_MAX_FAULTS]
    )


def check_format_version(data: object, supported: int, kind: str) -> None:
    """Call it before validating, so that a newer file is named as such and not for its unknown keys."""
    version = data.get("format_version", supported) if isinstance(data, dict) else supported
    if isinstance(version, int) and version > supported:
        raise InputError(
            f"This {kind} has format {version}, newer than this release's {supported}. Upgrade Blendsmith."
        )
    if version not in range(1, supported + 1):
        raise InputError(f"A {kind}'s format_version is {supported}, not {version!r}.")


def read_record[M: BaseModel](
    path: Path, model: type[M], format_version: int, kind: str, max_bytes: int = MAX_BYTES
) -> M:
    text = read_text(path, max_bytes)
    try:
        data = json.loads(text)
        check_format_version(data, format_version, kind)
        return model.model_validate(data)
    except json.JSONDecodeError as error:
        cause = f"{error.msg}.{look_alike(text[error.pos : error.pos + 1])}"
        raise Unreadable(path, f"The {kind} is cut off or not valid JSON: {cause}", error.lineno) from None
    except ValidationError as error:
        raise Unreadable(path, f"This is not a {kind}: {describe_invalid(error)}") from None
    except (RecursionError, ValueError):
        raise Unreadable(path, f"This is not a {kind}: it is nested too deeply, or has an endless number.") from None
    except InputError as error:
        raise Unreadable(path, str(error)) from None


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
