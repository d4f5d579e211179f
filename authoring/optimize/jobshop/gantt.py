"""A schedule as a Gantt chart in SVG: a row for each machine, a colour for each job."""

import numpy as np

from .shop import Shop

_LEFT, _TOP, _WIDTH, _ROW = 40, 32, 900, 26
_GOLDEN_ANGLE = 137.5
"""Hues this far apart stay distinct for any number of jobs."""
_TICKS, _LABEL_WIDTH = 10, 18


def gantt(shop: Shop, starts: np.ndarray) -> str:
    """`starts` is [jobs, steps]."""
    makespan, machines = int((starts + shop.durations).max()), shop.machines.shape[1]
    scale, bottom = _WIDTH / max(makespan, 1), _TOP + machines * _ROW
    parts = [_text(_LEFT + _WIDTH / 2, 18, f"Makespan {makespan}")]
    parts += [_text(_LEFT / 2, _TOP + (machine + 0.6) * _ROW, f"m{machine}") for machine in range(machines)]
    for time in range(0, makespan + 1, _tick(makespan)):
        x = _LEFT + time * scale
        parts += [f'<path d="M{x:.1f} {_TOP}V{bottom}" stroke="#ddd"/>', _text(x, bottom + 16, str(time))]
    for (job, step), start in np.ndenumerate(starts):
        duration = shop.durations[job, step]
        x, y, width = _LEFT + start * scale, _TOP + int(shop.machines[job, step]) * _ROW, duration * scale
        parts.append(
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_ROW - 4}" stroke="#444" stroke-width="0.5" '
            f'fill="hsl({job * _GOLDEN_ANGLE % 360:.0f}, 65%, 75%)">'
            f"<title>j{job}: {start} to {start + duration}</title></rect>"
        )
        if width >= _LABEL_WIDTH:
            parts.append(_text(x + width / 2, y + 0.6 * _ROW, f"j{job}"))
    frame = f'viewBox="0 0 {2 * _LEFT + _WIDTH} {bottom + _ROW}" style="font: 12px sans-serif; background: white"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame} text-anchor="middle">', *parts, "</svg>\n"])


def _tick(makespan: int) -> int:
    """The shortest round step that needs few marks."""
    power = 10 ** max(len(str(makespan)) - 2, 0)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * _TICKS >= makespan)


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}">{text}</text>'
