"""A register machine for single numbers, which Numba compiles once. A policy is only ever its data.

Numbers are float64, as in Python, and crisp truths are 0 or 1. Each instruction is (operation, target, a, b, c), and
acts on the same registers of several states.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

LANES = 32
"""States at a time. The registers of that many stay in the processor's cache."""


class Op(IntEnum):
    """The arithmetic ones are named as in the graph."""

    LOAD, CONSTANT, STORE, RAISE, REPEAT = range(5)
    ADD, SUBTRACT, MULTIPLY, SCALE_DOWN, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER, NEGATIVE, ABS = range(5, 15)
    SQRT, HYPOT, SIGMOID, UNIT, MINIMUM, MAXIMUM, LESS, LESS_EQUAL, EQUAL, FLAG, NOT, WHERE, REAL = range(15, 28)
    OR = MAXIMUM


def operate(op: int, a: Any, b: Any = 0.0, c: Any = 0.0) -> Any:
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.MAXIMUM:
        return a if a > b or a != a else b
    if op == Op.MINIMUM:
        return a if a < b or a != a else b
    if op == Op.WHERE:
        return b if a else c
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.SCALE_DOWN:
        return a / b
    if op == Op.DIVIDE:
        return a / b if b else 0.0
    if op == Op.FLOOR_DIVIDE:
        return a // b if b else 0.0
    if op == Op.REMAINDER:
        return a % b if b else 0.0
    if op == Op.POWER:
        return a**b if np.isfinite(a**b) else 0.0
    if op == Op.NEGATIVE:
        return -a
    if op == Op.ABS:
        return abs(a)
    if op == Op.SQRT:
        return 0.0 if a < 0 else np.sqrt(a)
    if op == Op.HYPOT:
        return np.hypot(a, b)
    if op == Op.SIGMOID:
        return 1 / (1 + np.exp(-a))
    if op == Op.UNIT:
        return min(a, 1.0) if a > 0 else 0.0
    if op == Op.LESS:
        return 1.0 * (a < b)
    if op == Op.LESS_EQUAL:
        return 1.0 * (a <= b)
    if op == Op.EQUAL:
        return 1.0 * (a == b)
    if op == Op.FLAG:
        return 1.0 * (a != 0)
    return 1 - a if op == Op.NOT else a


def _stretch(op: int, at: int, machine: tuple[np.ndarray, np.ndarray, int]) -> int:
    """Carry out the instructions from `at` for as long as they have this operation, which spares dispatching each."""
    code, registers, lanes = machine
    while code[at, 0] == op:
        target, a, b, c = code[at, 1], code[at, 2], code[at, 3], code[at, 4]
        for lane in range(lanes):
            registers[target, lane] = operate(op, registers[a, lane], registers[b, lane], registers[c, lane])
        at += 1
    return at


def _run(code: np.ndarray, constants: np.ndarray, size: int, state: np.ndarray, out: np.ndarray) -> None:
    """From state [batch, rows] to out [batch, outputs], with `size` registers.

    The code ends with a STORE. RAISE lifts its target to `a`, and REPEAT goes back to instruction `a` if any
    target has risen.
    """
    registers = np.zeros((size, LANES))
    for first in range(0, len(state), LANES):
        lanes, at, risen = min(LANES, len(state) - first), 0, False
        while at < len(code):
            op, target, a = code[at, 0], code[at, 1], code[at, 2]
            at, machine = at + 1, (code, registers, lanes)
            # With its operation known when this is compiled, a loop over lanes becomes vector instructions.
            if op == Op.MULTIPLY:
                at = _stretch(Op.MULTIPLY, at - 1, machine)
            elif op == Op.MAXIMUM:
                at = _stretch(Op.MAXIMUM, at - 1, machine)
            elif op == Op.WHERE:
                at = _stretch(Op.WHERE, at - 1, machine)
            elif op == Op.SUBTRACT:
                at = _stretch(Op.SUBTRACT, at - 1, machine)
            elif op == Op.ADD:
                at = _stretch(Op.ADD, at - 1, machine)
            elif op == Op.ABS:
                at = _stretch(Op.ABS, at - 1, machine)
            elif op == Op.LESS:
                at = _stretch(Op.LESS, at - 1, machine)
            elif op == Op.LESS_EQUAL:
                at = _stretch(Op.LESS_EQUAL, at - 1, machine)
            elif op == Op.MINIMUM:
                at = _stretch(Op.MINIMUM, at - 1, machine)
            elif op == Op.EQUAL:
                at = _stretch(Op.EQUAL, at - 1, machine)
            elif op == Op.NOT:
                at = _stretch(Op.NOT, at - 1, machine)
            elif op > Op.REPEAT:
                at = _stretch(op, at - 1, machine)
            elif op == Op.LOAD:
                for lane in range(lanes):
                    registers[target, lane] = state[first + lane, a]
            elif op == Op.CONSTANT:
                for lane in range(lanes):
                    registers[target, lane] = constants[a]
            elif op == Op.STORE:
                for lane in range(lanes):
                    out[first + lane, target] = registers[a, lane]
            elif op == Op.RAISE:
                for lane in range(lanes):
                    if registers[a, lane] > registers[target, lane]:
                        registers[target, lane], risen = registers[a, lane], True
            elif risen:
                at, risen = int(np.int64(a)), False


def _allocate(code: np.ndarray) -> np.ndarray:
    """The same code without what no STORE needs, and in few registers.

    It must have no REPEAT, and each instruction's target must be its own place.
    """
    places, kept = np.full(len(code), -1, np.int64), np.zeros(len(code), np.bool_)
    free, free_count, used = np.empty(len(code), np.int64), 0, 0
    for at in range(len(code) - 1, -1, -1):
        op = code[at, 0]
        kept[at] = op == Op.STORE or places[at] >= 0
        for operand in range(2, 5 if op >= Op.STORE and kept[at] else 2):
            cell = code[at, operand]
            if places[cell] < 0:
                if free_count:
                    free_count -= 1
                    places[cell] = free[free_count]
                else:
                    places[cell], used = used, used + 1
            code[at, operand] = places[cell]
        # Freed only now, so that a target is never its own operand, which would keep the lanes from running as one.
        if places[at] >= 0:
            code[at, 1], free[free_count] = places[at], places[at]
            free_count += 1
    return code[kept]


@cache
def compiled() -> tuple[Callable[..., None], Callable[[np.ndarray], np.ndarray]]:
    """`_run` and `_allocate`. Numba is slow to import, so it waits until a state is evaluated."""
    from numba.extending import register_jitable

    from .native import native

    for part in (operate, _stretch):
        register_jitable(error_model="numpy", forceinline=True)(part)
    return native(_run, error_model="numpy"), native(_allocate, error_model="numpy")
