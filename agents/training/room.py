"""Refusing a run that cannot fit, before anything is started or written."""

import os
from math import prod

import torch

from ..errors import InputError
from ..games.spec import PIXELS_SHAPE
from ..networks.features import ObjectFeatures
from .run import Run
from .team import Team

MAX_ENVS = 16_384
_FRAME_BYTES, _STEP_BYTES = prod(PIXELS_SHAPE[1:]), 100
"""The second is for a step's action, reward, value and the like."""


def check_room(run: Run, team: Team) -> None:
    settings, program = run.settings, run.policy.program
    if (own := settings.num_envs // team.size) > MAX_ENVS:
        raise InputError(f"One process plays at most {MAX_ENVS:,} games side by side. Lower num_envs.")
    facts = sum(prod(node.shape) for node in program.fact_nodes)
    numbers = ObjectFeatures(program.spec).size * settings.has_features + facts * settings.has_rules
    needed = own * (settings.num_steps + 1) * (4 * numbers + _FRAME_BYTES * settings.pixels + _STEP_BYTES)
    if (memory := _memory(team.device)) and needed > memory:
        raise InputError(
            f"A rollout of {own:,} games x {settings.num_steps:,} steps needs {needed // 10**6:,} MB, "
            f"and {team.device} has {memory // 10**6:,} MB. Lower num_envs or num_steps."
        )


def _memory(device: torch.device) -> int | None:
    if device.type == "cuda":
        return torch.cuda.get_device_properties(device).total_memory
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else None
