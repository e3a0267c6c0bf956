"""Panels of the sorts."""

from functools import partial

import cardviz.views.panel as ui
from cardviz.topics.sorts import charts, race, shows
from cardviz.topics.sorts.players import TRACERS
from cardviz.views.panel import Panel, View


def explore_sorts(size: int = 12, *, seed: int = 1) -> Panel:
    """Any of the five sorts on any kind of deck."""

    def draw(name: str, kind: str, size: int, seed: int) -> View:
        return View("", shows.show_sort(race.make_deck(kind, size, seed=seed), name))

    return Panel(
        draw,
        name=ui.menu("sort", list(TRACERS)),
        kind=ui.menu("deck", race.KINDS),
        size=ui.slider("cards", size, 2, 52),
        seed=ui.slider("seed", seed, 0, max(99, seed)),
    )


def explore_race(*, seed: int = 0) -> Panel:
    """The sorts' comparisons or times, for each kind of deck."""
    return Panel(
        lambda kind, measure: View("", partial(charts.plot_race, kind, measure, seed=seed)),
        slow=True,
        kind=ui.menu("deck", race.KINDS),
        measure=ui.menu("measure", ["comparisons", "time"]),
    )


def explore_hand_cost(ratio: int = 5, *, seed: int = 0) -> Panel:
    """Which sort is cheapest for a person, as moving a card gets dearer than looking."""
    return Panel(
        lambda ratio, kind: View("", partial(charts.plot_hand_cost, ratio, kind, seed=seed)),
        ratio=ui.slider("looks per move", ratio, 0, 20),
        kind=ui.menu("deck", race.KINDS),
    )
