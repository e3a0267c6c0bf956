"""The public, checked form of patience sort."""

from collections.abc import Callable
from typing import Any

from cardviz.cards.deck import Cards
from cardviz.cards.parse import as_deck, warn_of_card_names
from cardviz.topics.checked import checked_form_of
from cardviz.topics.patience import plain


def comparing(algorithm: Callable[..., list[Any]], deck: Cards, *options: Any) -> list[Any]:
    """Explain cards that can't be compared only on failure: a check first would be counted."""
    cards = list(as_deck(deck))
    warn_of_card_names(cards)
    try:
        return algorithm(cards, *options)
    except TypeError:
        as_deck(cards, ordered=True)
        raise


@checked_form_of(plain.deal_piles)
def deal_piles(deck: Cards, stack_equal: bool = False) -> list[list[Any]]:
    """Deal each card on the leftmost larger top card, or start a pile. Piles are bottom first.

    With `stack_equal`, a card may also go on an equal one.

    >>> deal_piles("4 3 9 1 5 2 7 8 6")
    [[4, 3, 1], [9, 5, 2], [7, 6], [8]]
    """
    return comparing(plain.deal_piles, deck, stack_equal)


@checked_form_of(plain.longest_increasing)
def longest_increasing(deck: Cards) -> list[Any]:
    """One longest strictly increasing subsequence.

    >>> longest_increasing("5 6 2 3 4")
    [2, 3, 4]
    """
    return comparing(plain.longest_increasing, deck)


@checked_form_of(plain.patience_sort)
def patience_sort(deck: Cards) -> list[Any]:
    """A new list of the cards, dealt into piles and collected. Equal cards keep their order.

    >>> patience_sort("3 1 2")
    [1, 2, 3]
    """
    return comparing(plain.patience_sort, deck)
