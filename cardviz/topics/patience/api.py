"""The public, checked form of patience sort."""

from collections.abc import Callable
from typing import Any

from cardviz.cards.deck import Cards
from cardviz.cards.parse import as_deck
from cardviz.topics.patience import plain as patience
from cardviz.topics.sorts import plain as sorts


def comparing(algorithm: Callable[..., list[Any]], deck: Cards, *options: Any) -> list[Any]:
    """Explain cards that can't be compared only on failure: a check first would be counted."""
    cards = list(as_deck(deck))
    try:
        return algorithm(cards, *options)
    except TypeError:
        as_deck(cards, ordered=True)
        raise


def deal_piles(deck: Cards, stack_equal: bool = False) -> list[list[Any]]:
    """Deal each card on the leftmost larger top card, or start a pile. Piles are bottom first.

    With `stack_equal`, a card may also go on an equal one.

    >>> deal_piles("4 3 9 1 5 2 7 8 6")
    [[4, 3, 1], [9, 5, 2], [7, 6], [8]]
    """
    return comparing(patience.deal_piles, deck, stack_equal)


def longest_increasing(deck: Cards) -> list[Any]:
    """One longest strictly increasing subsequence.

    >>> longest_increasing("5 6 2 3 4")
    [2, 3, 4]
    """
    return comparing(patience.longest_increasing, deck)


def public_sort(sort: sorts.Sort, method: str) -> Callable[[Cards], list[Any]]:
    def public(deck: Cards) -> list[Any]:
        return comparing(sort, deck)

    public.__name__ = public.__qualname__ = sort.__name__
    public.__doc__ = f"""A new list of the cards, sorted by {method}. Equal cards keep their order.

    >>> {sort.__name__}("3 1 2")
    [1, 2, 3]
    """
    return public


patience_sort = public_sort(patience.patience_sort, "dealing piles and collecting them")
