"""A moment of a run, as one safetensors file that is written whole or not at all."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..errors import InputError
from ..files import Record, check_format_version, write_atomically
from ..games.spec import Score
from ..networks.architecture import Weights
from .outcome import Outcome

FORMAT_VERSION = 1


class Standing(Record):
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0.0
    """Of the time budget: everything but start-up."""
    parts: dict[str, float] = Field(default_factory=dict)
    """Seconds by kind of work."""
    return_moments: tuple[float, float, float] = (0.0, 0.0, 0.0)
    recent_scores: tuple[Score, ...] = ()
    """Of the last games played in training."""
    validated_at: int | None = None
    """The step of the latest validation."""
    validation: Outcome | None = None
    rules_alone: Outcome | None = None
    """What a checkpoint has to beat in validation."""
    next_validation: int = 0
    metric_rows: int = 0


@dataclass(frozen=True)
class Checkpoint:
    standing: Standing
    weights: Weights
    """None at all stands for the rules alone."""
    optimiser: Weights = field(default_factory=dict)

    @property
    def finite(self) -> bool:
        return all(np.isfinite(array).all() for array in self._arrays.values())

    def save(self, path: Path) -> None:
        header = {
            "format_version": str(FORMAT_VERSION),
            "standing": self.standing.model_dump_json(),
            "digest": digest(self._arrays),
        }
        write_atomically(path, save(self._arrays, header))

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"The checkpoint {path} is missing.")
        try:
            with safe_open(path, "numpy") as file:
                header = file.metadata() or {}
                version = json.loads(header["format_version"])
                check_format_version({"format_version": version}, FORMAT_VERSION, "checkpoint")
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            standing, whole = Standing.model_validate_json(header["standing"]), header["digest"] == digest(arrays)
        except SafetensorError:
            raise InputError(f"The checkpoint {path} is truncated, or is not a safetensors file.") from None
        except (KeyError, TypeError, ValidationError, json.JSONDecodeError):
            raise InputError(f"{path} is not a Blendsmith checkpoint.") from None
        if not whole:
            raise InputError(f"The checkpoint {path} is damaged: its contents do not match its digest.")
        weights, optimiser = (
            {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
            for prefix in ("agent.", "optimiser.")
        )
        return cls(standing, weights, optimiser)

    @property
    def _arrays(self) -> Weights:
        groups = {"agent": self.weights, "optimiser": self.optimiser}
        return {f"{group}.{name}": array for group, arrays in groups.items() for name, array in arrays.items()}


def digest(arrays: Weights) -> str:
    hashed = hashlib.sha256()
    for name in sorted(arrays):
        hashed.update(name.encode() + arrays[name].tobytes())
    return hashed.hexdigest()[:16]
