"""Lines with intervals, as SVG. Their names stand in the page, so no user's text is ever drawn here."""

from collections.abc import Mapping, Sequence
from io import StringIO

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

Point = tuple[float, float | None, float | None, float | None]
"""x, the mean, and the ends of its interval."""
_COLOURS = ("#1f6fd6", "#e2670f", "#11804b", "#a23bb5", "#c9303c", "#0e97a8", "#8a6d1d", "#56627a")
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "blendsmith",
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b9c1cd",
    "axes.grid": True,
    "grid.color": "#e9edf2",
    "axes.labelcolor": "#5d6879",
    "xtick.color": "#5d6879",
    "ytick.color": "#5d6879",
}


def colour(series: int) -> str:
    return _COLOURS[series % len(_COLOURS)]


def chart(
    lines: Mapping[int, Sequence[Point]], across: str, levels: Mapping[int, float] | None = None, unit: bool = False
) -> Markup:
    """`lines` and the dashed `levels` are keyed by series, which also begins their elements' ids. `unit` is 0 to 1."""
    with rc_context(_STYLE):  # pyright: ignore[reportArgumentType]
        figure = Figure((5.2, 3.1))
        axes = figure.add_axes((0.11, 0.15, 0.86, 0.82), xlabel=across)
        drawn = {series: np.array(points, float).T for series, points in lines.items()}
        for series, (x, mean, _, _) in drawn.items():
            dashes, marker = ("-", "--", ":")[series // len(_COLOURS) % 3], "o" if len(x) < 20 else ""
            axes.plot(x, mean, color=colour(series), ls=dashes, marker=marker, ms=4, gid=f"series-{series}-line")
        for series, level in (levels or {}).items():
            axes.axhline(level, color=colour(series), ls="--", gid=f"series-{series}-level")
        # The interval of two or three seeds can be many times the mean, so it may leave the chart.
        axes.margins(y=0.2)
        bottom, top = (-0.02, 1.02) if unit else axes.get_ylim()
        axes.set_ylim(min(bottom, 0) if unit or any((each[1] < 0).any() for each in drawn.values()) else 0, top)
        for series, (x, _, low, high) in drawn.items():
            if across == "round" or len(x) == 1:
                axes.vlines(x, low, high, color=colour(series), alpha=0.5, gid=f"series-{series}-bars")
            else:
                axes.fill_between(x, low, high, color=colour(series), alpha=0.14, lw=0, gid=f"series-{series}-band")
        axes.set_xlim(left=-0.2 if across == "round" else 0)
        axes.xaxis.set_major_locator(
            MaxNLocator(6, steps=[1, 2, 5, 10], integer=across in ("round", "steps"), min_n_ticks=1)
        )
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_view_interval()[1] >= 1000:
                axis.set_major_formatter(EngFormatter(sep=""))
        figure.savefig(file := StringIO(), format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Markup(file.getvalue()[file.getvalue().index("<svg") :])
