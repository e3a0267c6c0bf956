"""Learn algorithms from a deck of cards. Use it as `import cardviz as cv`.

Only the names in `__all__` are public. Each is imported on first use, so that a command which
needs no chart doesn't wait for matplotlib.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "cards.deck": "Card Deck new_deck",
    "cards.parse": "DeckError parse_deck",
    "topics.mixing.counts": "parse_counts",
    "api": """divisions interleavings riffles rising_sequences fewest_riffles faro arrange_trick
        perform_trick deal_piles longest_increasing patience_sort quicksort mergesort
        insertion_sort selection_sort""",
    "topics.riffle.counting": """count_ways count_orders count_occurrences orders_by_sequences
        order_chance distance_from_random""",
    "topics.mixing.odds": "pile_odds",
    "topics.mixing.simulation": "sample_decks count_piles",
    "tracing.comparisons": "count_comparisons",
    "topics.sorts.race": "make_deck",
    "topics.riffle.homework": "compare_shuffles",
    "topics.mixing.report": "deck_report",
    "tracing.step": "Step",
    "views.player": "Player",
    "views.shows": """show_cards show_divisions show_interleaving show_recursion show_riffle
        show_route show_faro show_trick show_performance show_piles show_patience show_longest
        show_sort show_race watch""",
    "views.charts": """plot_growth plot_lattice plot_reach plot_distance plot_positions
        plot_trick_moves plot_race plot_hand_cost plot_piles plot_pile_growth plot_detectors""",
    "views.explorers": """explore_riffle explore_homework explore_lattice explore_growth
        explore_order explore_reach explore_route explore_distance explore_positions explore_trick
        explore_stack explore_patience explore_deal explore_sorts explore_race explore_hand_cost
        explore_pile_odds explore_report explore_class""",
    "practice.checker": "check",
    "practice.verdict": "Verdict",
    "practice.help": "hint solution",
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cardviz' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"cardviz.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
