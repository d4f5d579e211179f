"""The processes that train one agent together under `torchrun`. Without it, a team of one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self, cast

import torch
from torch import Tensor
from torch import distributed as dist

from ..errors import BlendsmithError
from ..workers import cores
from .hardware import find_device


class TeamError(BlendsmithError):
    """Another process of the team has gone."""


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    @contextmanager
    def join(cls, device_name: str) -> Iterator[Self]:
        if int(os.environ.get("WORLD_SIZE", "1")) == 1:
            yield cls(find_device(device_name))
            return
        device, ours = find_device(device_name, int(os.environ.get("LOCAL_RANK", "0"))), not dist.is_initialized()
        if ours:
            dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
        try:
            yield cls(device, dist.get_rank(), dist.get_world_size())
        finally:
            if ours:
                dist.destroy_process_group()

    @property
    def leads(self) -> bool:
        """Only the leader touches the run's folder, so the hosts need share no files."""
        return self.rank == 0

    @property
    def cores(self) -> int:
        """This process's share of its host."""
        return max(1, cores() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))

    def average(self, tensor: Tensor) -> None:
        """In place."""
        if self.size > 1:
            with _contact():
                dist.all_reduce(tensor.div_(self.size))

    def gather[T](self, value: T) -> Sequence[T]:
        """Every member's value, in the order of rank."""
        values = [value] * self.size
        if self.size > 1:
            with _contact():
                dist.all_gather_object(values, value)
        return values

    def from_leader[T](self, work: Callable[[], T]) -> T:
        """The leader does the work, and every member gets its result or its error."""
        if self.size == 1:
            return work()
        outcome: list[Any] = [None, None]
        try:
            outcome[0] = work() if self.leads else None
        except (BlendsmithError, OSError) as error:
            outcome[1] = error
        with _contact():
            dist.broadcast_object_list(outcome)
        result, error = outcome
        if error:
            raise error
        return cast(T, result)


@contextmanager
def _contact() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise TeamError(f"Lost contact with another training process: {error}") from None
