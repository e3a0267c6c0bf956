"""Players of the sorts."""

from cardviz.cards.deck import Cards
from cardviz.topics.sorts import players as sorts
from cardviz.tracing.step import drawable
from cardviz.views.player import Player


def show_sort(deck: Cards, algorithm: str) -> Player:
    """One of "patience", "quicksort", "mergesort", "insertion" and "selection".

    >>> show_sort("3 1 2", "selection").steps[-1].counters["comparisons"]
    3
    """
    name = str(getattr(algorithm, "__name__", algorithm)).removesuffix("_sort")
    if name not in sorts.TRACERS:
        raise ValueError(f"Choose one of {', '.join(sorts.TRACERS)}; or cv.watch your own sort.")
    return Player(sorts.TRACERS[name](drawable(deck, "cv.count_comparisons", ordered=True)))


def show_race(deck: Cards) -> Player:
    """All five sorts at once, a comparison at a time. The result is each one's total.

    >>> show_race(range(8)).result["insertion"]
    7
    """
    return Player(sorts.race(drawable(deck, "cv.count_comparisons", ordered=True)))
