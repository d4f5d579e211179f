"""The states of a rollout, on the device, as the agent takes them in."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from .hardware import Hardware


class States:
    """Room for `steps + 1` states of each game. The state of `game` at step `t` has the number `t * games + game`.

    A frame is part of four states, but is uploaded and kept once, as uint8.
    """

    def __init__(self, example: Mapping[str, np.ndarray], steps: int, games: int, hardware: Hardware) -> None:
        """`example` is any batch from the encoder."""
        self._upload, self._games = hardware.upload, games

        def room(rows: int, like: np.ndarray) -> Tensor:
            dtype = torch.from_numpy(like).dtype
            return torch.zeros((rows, games, *like.shape[1:]), dtype=dtype, device=hardware.device)

        self._plain = {name: room(steps + 1, array) for name, array in example.items() if name != "pixels"}
        self._frames = self._stacks = None
        if "pixels" in example:
            depth = example["pixels"].shape[1]
            self._newest = np.zeros((games, depth), np.int64)
            self._frames = room(steps + depth, example["pixels"][:, 0])
            self._stacks = room(steps + 1, self._newest)
            """For each state, the numbers of its frames."""

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*self._plain.values(), self._frames, self._stacks) if each is not None)

    def put(self, t: int, games: slice, inputs: Mapping[str, np.ndarray], restarted: np.ndarray) -> None:
        """Each game's steps come in order, from 0. Where it has `restarted`, all of its frames are the newest."""
        for name, tensor in self._plain.items():
            self._upload(tensor[t, games], inputs[name])
        if self._frames is None or self._stacks is None:
            return
        pixels, stacks = inputs["pixels"], self._newest[games]
        depth = pixels.shape[1]
        for age in range(depth) if t == 0 else [depth - 1]:
            self._upload(self._frames[t + age, games], pixels[:, age])
            stacks[:, :-1] = stacks[:, 1:]
            stacks[:, -1] = (t + age) * self._games + np.arange(games.start, games.stop)
        stacks[restarted] = stacks[restarted, -1:]
        self._upload(self._stacks[t, games], stacks)

    def take(self, numbers: Tensor) -> dict[str, Tensor]:
        """The arguments of `Agent.forward` for the states with these numbers [batch]."""
        inputs = {name: take(tensor, numbers) for name, tensor in self._plain.items()}
        if self._frames is not None and self._stacks is not None:
            frames = take(self._frames, take(self._stacks, numbers).flatten())
            inputs["pixels"] = frames.unflatten(0, (len(numbers), -1))
        return inputs


def take(tensor: Tensor, numbers: Tensor) -> Tensor:
    """From [steps, games, ...] to [batch, ...]."""
    return tensor.flatten(0, 1).index_select(0, numbers)
