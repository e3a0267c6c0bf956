"""What our charts share: their look, their alt text and their direct labels.

matplotlib is imported only to draw: cards don't wait for it, and JupyterLite may lack it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from math import log10
from typing import TYPE_CHECKING, Any, ParamSpec, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any

_Arguments = ParamSpec("_Arguments")
NO_MATPLOTLIB = "This chart needs matplotlib, which isn't installed here."
# Dark enough to be read as text on white, and distinct to colour-blind readers.
BLUE, ORANGE, GREY = "#0b62a4", "#c4500a", "#555c63"
COLOURS = (BLUE, ORANGE, "#14764f", "#8e3f9e", "#7a5c00", "#b3205f", "#00707a", "#16191d")
PALE = "#c3c9cf"
_MARGIN = 1.01  # where words beside the axes start
_MARKERS = "os^DvPX*"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def has_matplotlib() -> bool:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        return False
    return True


def chart(plot: Callable[_Arguments, Axes]) -> Callable[_Arguments, Axes]:
    """Where matplotlib is missing, say so and let the lesson run on."""

    @wraps(plot)
    def guarded(*args: _Arguments.args, **options: _Arguments.kwargs) -> Axes:
        if has_matplotlib():
            return plot(*args, **options)
        print(NO_MATPLOTLIB)
        return cast(Axes, None)

    return guarded


def begin(ax: Axes | None, title: str, xlabel: str, ylabel: str, alt: str = "") -> Axes:
    from matplotlib.ticker import MaxNLocator

    from cardviz.views.figure import Chart, new_axes

    if ax is None:
        ax = new_axes(shown=True)
    if isinstance(ax.figure, Chart) and ax.figure.axes == [ax]:
        # Fixed margins: a layout engine would draw everything twice, and shift it as sliders move.
        ax.figure.set_layout_engine(None)
        ax.set_position((0.105, 0.135, 0.68, 0.76))
        ax.set_in_layout(True)
        ax.xaxis.set_label_coords(0.5, -0.095)
        ax.yaxis.set_label_coords(-0.112, 0.5)
    ax.set_title(title, loc="left", fontsize=13, fontweight="bold", y=1.02)
    ax.set_xlabel(xlabel, fontsize=12)
    ax.set_ylabel(ylabel, fontsize=12)
    ax.set_label(f"{title}. {alt}".strip())
    ax.tick_params(labelsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return ax


def _power_of_ten(value: float, _: object) -> str:
    if 1 <= value <= 1000:
        return f"{value:,.0f}"
    return "10" + str(round(log10(value))).translate(_SUPERSCRIPTS)


def log_y(ax: Axes) -> None:
    """Call it once the data is drawn. Plain labels, because mathtext is slow to typeset."""
    if ax.get_yscale() != "log":
        ax.set_yscale("log")
    low, high = (int(log10(limit) // 1) for limit in ax.get_ylim())
    if high - low < 2:  # too short a range to hold two ticks
        low, high = low - 1, high + 1
    stride = (high - low) // 6 + 1
    ax.set_yticks([10.0**power for power in range(low + 1, high + 1) if power % stride == 0])
    ax.yaxis.set_major_formatter(_power_of_ten)
    ax.set_yticks([], minor=True)


def log_x(ax: Axes, ticks: Sequence[int]) -> None:
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.set_xticks([], minor=True)


def percent_y(ax: Axes) -> None:
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def lines(
    ax: Axes, xs: Sequence[float], series: Mapping[str, Sequence[float]], *, log: bool = False
) -> None:
    """Draw each series, and name it at its right-hand end. A name in brackets is a reference."""
    ends = []
    for index, (name, ys) in enumerate(series.items()):
        reference = name.startswith("(")
        colour = GREY if reference else COLOURS[index % len(COLOURS)]
        marker = "" if reference or len(xs) > 26 else _MARKERS[index % len(_MARKERS)]
        name = name[1:-1] if reference else name
        style = "--" if reference else "-"
        ax.plot(xs, list(map(float, ys)), style, color=colour, marker=marker, ms=5, label=name)
        ends.append((float(ys[-1]), name, colour))
    if log:
        log_y(ax)
    ax.get_ylim()  # settles the limits that the heights below depend on
    to_axes = ax.transScale + ax.transLimits
    heights = [cast(float, to_axes.transform((xs[-1], y))[1]) for y, _, _ in sorted(ends)]
    for _pass in range(30):  # push crowded labels apart, evenly up and down
        for index in range(1, len(heights)):
            crowding = max(0, 0.062 - heights[index] + heights[index - 1]) / 2
            heights[index - 1] -= crowding
            heights[index] += crowding
    for height, (_, name, colour) in zip(heights, sorted(ends)):
        size = min(11, 200 / len(name))  # a long name must still fit the margin
        ax.text(_MARGIN, height, name, color=colour, va="center", size=size, transform=ax.transAxes)


def side_note(ax: Axes, height: float, text: str, colour: str) -> None:
    ax.text(_MARGIN, height, text, color=colour, va="top", fontsize=11, transform=ax.transAxes)
