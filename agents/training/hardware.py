"""Where and how tensors are computed. Nothing else in training asks which device it is on."""

import ctypes
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from .settings import Settings


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: torch.dtype
    """Of the networks' trunks."""
    threads: int
    """For torch, while no emulator runs."""
    graphs: bool = False

    @classmethod
    def choose(cls, device: torch.device, settings: Settings, threads: int, capturable: bool) -> Self:
        if settings.precision == "auto":
            precision = torch.bfloat16 if _has_bfloat16(device) else torch.float32
        else:
            precision = getattr(torch, settings.precision)
        if settings.pixels and device.type == "cpu":
            _keep_freed_memory()
        # A perceptron's operations are too short to share out: threads would mostly wait for each other.
        threads = threads if settings.pixels else 1
        return cls(device, precision, threads, device.type == "cuda" and settings.cuda_graphs and capturable)

    @property
    def acting_threads(self) -> int:
        """Few, because idle OpenMP threads spin, on cores that the emulators need."""
        return max(1, self.threads // 4)

    def pass_size(self, pixels: bool) -> int:
        """The most samples in one forward and backward pass.

        On a CPU this keeps every tensor under 32 MB, beyond which glibc maps fresh pages for each allocation.
        """
        return 1024 // self.precision.itemsize if pixels and self.device.type == "cpu" else 16_384

    def upload(self, target: Tensor, array: np.ndarray) -> None:
        """Copy without waiting for the device. `array` may change as soon as this returns."""
        source = torch.from_numpy(array)
        if self.device.type == "cuda":
            # Torch's pool of pinned memory keeps the block until the copy is done.
            source = torch.empty(source.shape, dtype=target.dtype, pin_memory=True).copy_(source)
        target.copy_(source, non_blocking=True)

    def repeated(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For a function that is called many times with tensors of the same shapes, and never reads their values.

        Whatever else it uses must stay at the same address. Its result is good until the next call.
        """
        return _Graph(function) if self.graphs else function


def find_device(name: str, local_rank: int | None = None) -> torch.device:
    """`auto`, `cpu`, `cuda` or `cuda:N`."""
    kind, _, index = name.lower().partition(":")
    if kind == "auto" and not index:
        kind = "cuda" if torch.cuda.is_available() else "cpu"
    if kind == "cpu" and not index:
        return torch.device("cpu")
    if kind != "cuda" or (index and not index.isdecimal()):
        raise InputError(f"Unknown device {name!r}. Choose from: auto, cpu, cuda, cuda:N.")
    number, count = int(index) if index else local_rank or 0, torch.cuda.device_count()
    if number >= count:
        raise InputError(f"There is no CUDA device {number}: torch {torch.__version__} sees {count}. Use --device cpu.")
    torch.cuda.set_device(number)
    return torch.device("cuda", number)


def _has_bfloat16(device: torch.device) -> bool:
    """In the hardware itself. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()


def _keep_freed_memory() -> None:
    """Left alone, glibc hands a pass's tensors back to the system, and mapping them again is a fifth of an update."""
    if platform.libc_ver()[0] == "glibc":
        mallopt, trim_threshold, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -3
        mallopt(trim_threshold, 512 << 20)
        mallopt(mmap_threshold, 32 << 20)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class _Graph:
    """Runs a function as it is a few times, so that all lazy set-up is done, and from then on as a CUDA graph."""

    WARM_UP = 3

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._calls = function, 0
        self._stream, self._graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        self._arguments: dict[str, Tensor] = {}
        self._result: Any = None

    def __call__(self, **arguments: Tensor) -> Any:
        self._calls += 1
        if self._calls <= self.WARM_UP:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                result = self._function(**arguments)
            torch.cuda.synchronize()
            return result
        if self._calls == self.WARM_UP + 1:
            self._arguments = {name: tensor.clone() for name, tensor in arguments.items()}
            # NCCL's own thread makes calls that a capture would otherwise forbid.
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                self._result = self._function(**self._arguments)
        for name, tensor in arguments.items():
            self._arguments[name].copy_(tensor)
        self._graph.replay()
        return self._result
