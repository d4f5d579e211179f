"""The operations in NumPy: numbers are float64, as in Python, and crisp truths are booleans."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np


def _zero_where_undefined(divide: np.ufunc) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    return lambda a, b: np.where(b == 0, 0.0, divide(a, b))


def _reduction(ufunc: np.ufunc) -> Callable[[np.ndarray, tuple[int, ...], bool], np.ndarray]:
    return lambda x, dims, keep: ufunc.reduce(x, dims, x.dtype, None, keep)


OPS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "scale_down": np.divide,
    "divide": _zero_where_undefined(np.divide),
    "floor_divide": _zero_where_undefined(np.floor_divide),
    "remainder": _zero_where_undefined(np.remainder),
    "power": lambda a, b: np.nan_to_num(np.power(a, b), posinf=0, neginf=0),
    "negative": np.negative,
    "abs": np.abs,
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0.0)),
    "hypot": np.hypot,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "unit": lambda x: np.fmin(np.fmax(x, 0.0), 1.0),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "less": np.less,
    "less_equal": np.less_equal,
    "equal": np.equal,
    "flag": lambda x: x.astype(bool),
    "real": lambda x: x.astype(np.float64),
    "not": np.logical_not,
    "where": np.where,
    "or": np.maximum,
    "exists": _reduction(np.maximum),
    "max": _reduction(np.maximum),
    "min": _reduction(np.minimum),
    "sum": _reduction(np.add),
    "product": _reduction(np.multiply),
    "flatten": lambda x: x.reshape(-1, x.shape[-1]),
    "take": lambda x, index: x.take(index, 0),
    "stack": lambda *rows: np.array(rows, np.float64),
    "item": operator.getitem,
}
