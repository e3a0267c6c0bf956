"""Panels of patience sort."""

from typing import Any

import cardviz.views.panel as ui
from cardviz.cards.deck import Cards, new_deck
from cardviz.cards.parse import as_deck, parse_deck
from cardviz.cards.words import plural, say
from cardviz.topics.patience import api, shows
from cardviz.views.panel import Panel, View


def _as_text(deck: Cards) -> str:
    return deck if isinstance(deck, str) else str(as_deck(deck))


def explore_patience(size: int = 13, *, seed: int = 1) -> Panel:
    """Deal a shuffled deck of any size, or sort it. The player opens where the dealing ends."""
    return Panel(
        lambda size, show, seed: View("", show(new_deck(size, seed=seed)).at(size)),
        size=ui.slider("cards", size, 2, 52),
        seed=ui.slider("seed", seed, 0, max(99, seed)),
        show=ui.menu("show", {"dealing": shows.show_piles, "the whole sort": shows.show_patience}),
    )


def _reading_options() -> dict[str, Any]:
    return {
        "bottom_first": ui.tick("typed bottom card first"),
        "aces_high": ui.tick("aces high"),
        "suits": ui.menu("suits", {"♠ ♥ ♦ ♣": "SHDC", "♣ ♦ ♥ ♠": "CDHS", "♣ ♥ ♠ ♦": "CHSD"}),
    }


def explore_deal(deck: Cards = "3 2 2 4 2 3") -> Panel:
    """Type any deck, choose the rule for equal cards, and deal it."""

    def draw(text: str, stack_equal: bool, **options: Any) -> View:
        cards = parse_deck(text, **options)
        player = shows.show_piles(cards, stack_equal).at(-1)
        longest = api.longest_increasing(cards)
        note = f"{plural(len(player.result), 'pile')}. A longest strictly increasing subsequence"
        return View(f"{note} has {plural(len(longest), 'card')}: {say(*longest)}.", player)

    return Panel(
        draw,
        text=ui.typed("deck", _as_text(deck)),
        stack_equal=ui.menu("equal cards", {"don't stack": False, "stack": True}),
        **_reading_options(),
        packs=ui.menu("packs", [1, 2]),
    )
