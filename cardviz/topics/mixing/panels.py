"""Panels of mixing."""

from functools import partial
from typing import Any

import cardviz.views.panel as ui
from cardviz.cards.deck import Cards, Deck, new_deck
from cardviz.cards.parse import as_deck, parse_deck
from cardviz.cards.words import plural
from cardviz.topics.mixing import charts
from cardviz.topics.mixing.counts import parse_counts
from cardviz.topics.mixing.report import deck_report
from cardviz.views.panel import Panel, View


def _as_text(deck: Cards) -> str:
    return deck if isinstance(deck, str) else str(as_deck(deck))


def explore_distance(k: int = 52, riffles: int = 7) -> Panel:
    """The distance from random, by deck size and number of GSR riffles."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_distance, k, riffles)),
        slow=True,
        k=ui.slider("cards", k, 2, 520),
        riffles=ui.slider("riffles", riffles, 0, 20),
    )


def explore_positions(k: int = 52, riffles: int = 1) -> Panel:
    """Where each card ends up, fading as the GSR riffles go on."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_positions, k, riffles)),
        k=ui.slider("cards", k, 2, 104),
        riffles=ui.slider("riffles", riffles, 0, 12),
    )


def _reading_options() -> dict[str, Any]:
    return {
        "bottom_first": ui.tick("typed bottom card first"),
        "aces_high": ui.tick("aces high"),
        "suits": ui.menu("suits", {"♠ ♥ ♦ ♣": "SHDC", "♣ ♦ ♥ ♠": "CDHS", "♣ ♥ ♠ ♦": "CHSD"}),
    }


def explore_pile_odds(k: int = 52, riffles: int = 4) -> Panel:
    """The exact law of the pile count after GSR riffles, beside a random deck's."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_piles, k, riffles)),
        slow=True,
        k=ui.slider("cards", k, 2, 52),
        riffles=ui.slider("riffles", riffles, 0, 12),
    )


def explore_report(deck: Cards | None = None) -> Panel:
    """Type in a real deck, and read how shuffled it is."""

    def draw(text: str, start: str, own: str, bottom_first: bool, **options: Any) -> View:
        cards = parse_deck(text, bottom_first=bottom_first, full=start == "factory", **options)
        if start == "my own":
            try:
                began: Deck | str = parse_deck(own, bottom_first=bottom_first, **options)
            except ValueError as error:
                raise ValueError(f"In your own starting order: {error}") from None
        else:
            began = start
        unused = bool(own.strip()) and start != "my own"
        note = 'To use your own order, choose it under "it began in".' * unused
        return View(note, str(deck_report(cards, began)))

    return Panel(
        draw,
        slow=True,
        text=ui.typed("deck", _as_text(new_deck(seed=1) if deck is None else deck), rows=3),
        start=ui.menu(
            "it began in", {f"{name} order": name for name in ("sorted", "factory", "my own")}
        ),
        **_reading_options(),
        own=ui.typed("my own order", "", rows=2),
    )


def explore_class(counts: str = "12 11 10 13 11 12 14 11 12 10") -> Panel:
    """Paste a class's pile counts from a spreadsheet, over the exact law for 52 cards."""
    # Not None, which a menu takes for no choice at all.
    models = {"a perfectly random deck": 0} | {plural(m, "GSR riffle"): m for m in range(1, 11)}

    def draw(text: str, riffles: int) -> View:
        return View("", partial(charts.plot_piles, 52, riffles or None, parse_counts(text)))

    return Panel(
        draw,
        slow=True,
        text=ui.typed("pile counts", counts, rows=4),
        riffles=ui.menu("model", models),
    )
