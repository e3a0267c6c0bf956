"""A matplotlib figure as a notebook shows it: with alt text, and light or dark as the page is."""

import io
import sys
from dataclasses import dataclass

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from cardviz.views.stills import image_tag

_SIZE = (8.0, 4.2)
# Inside an <img>, this asks for the page's scheme. Lightness turns over, and hues stay.
_DARK = "@media (prefers-color-scheme:dark){:root{filter:invert(.93) hue-rotate(180deg)}}"


@dataclass(frozen=True, repr=False)
class Snapshot:
    svg: str
    alt: str

    def __repr__(self) -> str:
        return self.alt

    def _repr_html_(self) -> str:
        """As HTML, because JupyterLab gives an image output no alt text."""
        return f'<div class="cardviz-chart">{image_tag(self.svg, self.alt)}</div>'


class Chart(Figure):
    def __repr__(self) -> str:
        return _describe(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(snapshot(self, crop=True))


def new_axes(*, shown: bool = False) -> Axes:
    """A figure that is `shown` belongs to pyplot, which displays it when the cell ends."""
    if shown:
        from matplotlib import pyplot

        return pyplot.figure(figsize=_SIZE, dpi=130, FigureClass=Chart).add_subplot()
    ax = Chart(figsize=_SIZE, dpi=130, layout="constrained").add_subplot()
    ax.xaxis.get_major_ticks(9)  # ticks are slow to make, and a panel calls this ahead of need
    ax.yaxis.get_major_ticks(8)
    return ax


def snapshot(figure: Figure, *, crop: bool = False) -> Snapshot:
    file, unsigned = io.StringIO(), dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "cardviz"}):
        figure.savefig(file, format="svg", metadata=unsigned, bbox_inches="tight" if crop else None)
    if not crop and "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close(figure)
    svg = file.getvalue()
    if min(to_rgb(figure.get_facecolor())) > 0.5:
        svg = svg.replace("</svg>", f"<style>{_DARK}</style></svg>")
    return Snapshot(svg, _describe(figure))


def _describe(figure: Figure) -> str:
    """Each Axes by its label, or else by its title, or else by what it plots."""
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        title = ax.get_title() or ax.get_title("left") or ax.get_title("right")
        plotted = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
        if ax.get_label() != "<colorbar>":
            parts.append(str(ax.get_label()) or title or plotted)
    return " ".join(filter(None, parts)) or "A chart"
