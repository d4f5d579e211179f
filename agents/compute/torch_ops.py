"""The operations in torch: the same values as in the kernel, with gradients. Truths are floats."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .tape import Backend

GAMMA = 0.01
COMPARISON_WIDTH = 4.0
"""In pixels of the screen, since most compared numbers are places."""


def with_gradient_of(surrogate: Tensor, value: Tensor) -> Tensor:
    return value.detach() + (surrogate - surrogate.detach())


def soft_or(values: Tensor, dims: int | tuple[int, ...], keep: bool = False) -> Tensor:
    """Forward, the exact maximum. Backward, the gradient of gamma * log(sum(exp(v / gamma)))."""
    return with_gradient_of(GAMMA * torch.logsumexp(values / GAMMA, dims, keep), values.amax(dims, keep))


def _compare(
    test: Callable[[Tensor, Tensor], Tensor], smooth: Callable[[Tensor], Tensor], width: float, a: Tensor, b: Tensor
) -> Tensor:
    return with_gradient_of(smooth(torch.nan_to_num(b - a) / width), test(a, b).to(a.dtype))


def _bump(gap: Tensor) -> Tensor:
    return 4 * torch.sigmoid(gap) * torch.sigmoid(-gap)


def _where(condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    chosen = torch.where(condition > 0.5, a, b)
    return chosen + (condition - condition.detach()) * torch.nan_to_num((a - b).detach(), posinf=0, neginf=0)


def _guarded(defined: Tensor, function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """Zero where the function is undefined. It never sees those inputs, as they would put NaN into the gradient."""
    return torch.where(defined, function(torch.where(defined, x, 1.0)), 0.0)


def _power(a: Tensor, b: Tensor) -> Tensor:
    value = torch.pow(a, b).detach()
    smooth = _guarded(value.isfinite() & (a != 0), lambda base: torch.pow(base, b), a)
    return with_gradient_of(smooth, torch.nan_to_num(value, posinf=0, neginf=0))


def _product(x: Tensor, dims: tuple[int, ...], keep: bool) -> Tensor:
    return x.prod(dims[0], keepdim=True) if keep else x.flatten(0, dims[-1]).prod(0)


_COMPARISONS = {"less": (torch.lt, torch.sigmoid), "less_equal": (torch.le, torch.sigmoid), "equal": (torch.eq, _bump)}
OPS: dict[str, Callable[..., Any]] = {
    "add": torch.add,
    "subtract": torch.sub,
    "multiply": torch.mul,
    "scale_down": torch.div,
    "divide": lambda a, b: _guarded(b != 0, a.div, b),
    "floor_divide": lambda a, b: _guarded(b != 0, a.floor_divide, b).detach(),
    "remainder": lambda a, b: _guarded(b != 0, a.remainder, b),
    "power": _power,
    "negative": torch.neg,
    "abs": torch.abs,
    "sqrt": lambda x: _guarded(~(x <= 0), torch.sqrt, x),
    "hypot": lambda a, b: _guarded((a != 0) | (b != 0), a.hypot, b),
    "sigmoid": torch.sigmoid,
    "unit": lambda x: torch.nan_to_num(x).clamp(0, 1),
    "minimum": torch.minimum,
    "maximum": torch.maximum,
    "flag": lambda x: (x != 0).to(x.dtype),
    "real": lambda x: x,
    "not": lambda x: 1 - x,
    "where": _where,
    "or": lambda a, b: soft_or(torch.stack(torch.broadcast_tensors(a, b)), 0),
    "exists": soft_or,
    "max": torch.amax,
    "min": torch.amin,
    "sum": torch.sum,
    "product": _product,
    "flatten": lambda x: x.reshape(-1, x.shape[-1]),
    "take": lambda x, index: x.index_select(0, index.flatten()).view(*index.shape, -1),
    "stack": lambda *rows: torch.stack(rows),
    "item": operator.getitem,
}


def torch_backend(dtype: torch.dtype, device: torch.device, unit: float) -> Backend:
    """`unit` is the game's, as in its spec."""

    def constant(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        return torch.tensor(value, dtype=torch.int64 if value.dtype == np.int64 else dtype, device=device)

    comparisons = {name: partial(_compare, *parts, COMPARISON_WIDTH * unit) for name, parts in _COMPARISONS.items()}
    return Backend(OPS | comparisons, constant)
