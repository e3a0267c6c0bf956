"""Charts of the trick. Each draws on `ax`, or on a new figure, and returns the Axes."""

from math import log2

from cardviz.views.axes import Axes, begin, chart, lines, log_x


@chart
def plot_trick_moves(ax: Axes | None = None) -> Axes:
    """The work of stacking the trick, for 10 to 100,000 cards."""
    sizes = [10**power for power in range(1, 6)]
    alt = "With or without full laps, the moves grow as n squared; n log n grows far more slowly."
    ax = begin(ax, "The work of stacking n cards", "cards, n (log scale)", "moves (log scale)", alt)
    log_x(ax, sizes)
    series = {
        "every move": [n * (n + 1) / 2 for n in sizes],
        "skip full laps": [sum(card % (n - card + 1) for card in range(1, n + 1)) for n in sizes],
        "(n log₂ n)": [n * log2(n) for n in sizes],
    }
    lines(ax, sizes, series, log=True)
    return ax
