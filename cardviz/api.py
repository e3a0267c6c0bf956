"""The public form of each algorithm: check the input, then run the plain or the fast version."""

from collections.abc import Callable, Iterator
from typing import Any

from cardviz.cards.deck import Cards, whole
from cardviz.cards.parse import as_deck, places
from cardviz.topics.patience import plain as patience
from cardviz.topics.riffle import outcomes as listing
from cardviz.topics.riffle import plain as riffle
from cardviz.topics.riffle.plain import Packet
from cardviz.topics.sorts import plain as sorts
from cardviz.topics.trick import fast as fast_trick
from cardviz.topics.trick.plain import Rule


def divisions(deck: Cards) -> list[tuple[Packet, Packet]]:
    """Every cut of the deck into two packets, neither of them empty.

    >>> divisions("234")
    [((2,), (3, 4)), ((2, 3), (4,))]
    """
    return list(riffle.divisions(tuple(as_deck(deck))))


def interleavings(left: Cards, right: Cards) -> Iterator[Packet]:
    """Lazily, every merge of two packets that keeps the order of each.

    >>> list(interleavings("2", "34"))
    [(2, 3, 4), (3, 2, 4), (3, 4, 2)]
    """
    return listing.interleavings(packet(left), packet(right))


def packet(cards: Cards) -> Packet:
    """Unlike a deck, a packet typed as text may be empty."""
    return () if isinstance(cards, str) and not cards.strip() else tuple(as_deck(cards))


def riffles(deck: Cards, rounds: int = 1) -> Iterator[Packet]:
    """Lazily, every outcome of the last of `rounds` riffles. Repeats are kept.

    >>> list(riffles("23"))
    [(2, 3), (3, 2)]
    """
    return listing.riffles(tuple(as_deck(deck)), whole("rounds", rounds))


def rising_sequences(order: Cards, start: Cards | None = None) -> list[list[Any]]:
    """The runs of cards that were neighbours in `start` (sorted by default) and still go down.

    >>> rising_sequences("4253")
    [[2, 3], [4, 5]]
    """
    card_at = _by_place(order, start)
    return [[card_at[place] for place in run] for run in riffle.rising_sequences(list(card_at))]


def fewest_riffles(order: Cards, start: Cards | None = None) -> list[Packet]:
    """The deck after each riffle of a shortest route from `start` (sorted by default) to `order`.

    >>> fewest_riffles("432")
    [(4, 2, 3), (4, 3, 2)]
    """
    card_at = _by_place(order, start)
    return [tuple(card_at[p] for p in deck) for deck in riffle.fewest_riffles(list(card_at))]


def _by_place(order: Cards, start: Cards | None) -> dict[int, Any]:
    cards = as_deck(order, ordered=start is None)
    return dict(zip(places(cards, start), cards))


def faro(deck: Cards, times: int = 1, *, out: bool = True) -> list[Any]:
    """The deck after perfect shuffles. An out-faro keeps the top card on top; an in-faro doesn't.

    >>> faro(range(6)), faro(range(6), out=False)
    ([0, 3, 1, 4, 2, 5], [3, 0, 4, 1, 5, 2])
    """
    return riffle.faro(as_deck(deck), whole("times", times), bool(out))


def move_counts(n: int, moves: Rule | None) -> range | list[int]:
    """How many cards go under before each of n reveals. The rule is asked once a turn."""
    turns = range(1, n + 1)
    if moves is None:
        return turns
    if not callable(moves):
        raise TypeError("moves must be a function of the turn, such as: moves=lambda turn: 1")
    return [whole(f"moves({turn})", moves(turn)) for turn in turns]


def arrange_trick(n: int, moves: Rule | None = None) -> list[int]:
    """The stack of 1..n that the trick reveals in order, top card first.

    `moves(i)` cards go under before the i-th reveal; by default, i of them.

    >>> arrange_trick(5), arrange_trick(5, moves=lambda turn: 1)
    ([3, 1, 4, 5, 2], [3, 1, 5, 2, 4])
    """
    n = trick_size(n)
    return fast_trick.stack(move_counts(n, moves), n)


def trick_size(n: Any, low: int = 0) -> int:
    return whole("The number of cards in a trick", n, low, fast_trick.MAX_CARDS)


def perform_trick(deck: Cards, moves: Rule | None = None) -> list[Any]:
    """The cards in the order that the trick reveals them.

    >>> perform_trick("3 1 4 5 2")
    [1, 2, 3, 4, 5]
    """
    cards = as_deck(deck)
    n = trick_size(len(cards))
    revealed: list[Any] = [None] * n
    for card, turn in zip(cards, fast_trick.stack(move_counts(n, moves), n)):
        revealed[turn - 1] = card
    return revealed


def _comparing(algorithm: Callable[..., list[Any]], deck: Cards, *options: Any) -> list[Any]:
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
    return _comparing(patience.deal_piles, deck, stack_equal)


def longest_increasing(deck: Cards) -> list[Any]:
    """One longest strictly increasing subsequence.

    >>> longest_increasing("5 6 2 3 4")
    [2, 3, 4]
    """
    return _comparing(patience.longest_increasing, deck)


def _public_sort(sort: sorts.Sort, method: str) -> Callable[[Cards], list[Any]]:
    def public(deck: Cards) -> list[Any]:
        return _comparing(sort, deck)

    public.__name__ = public.__qualname__ = sort.__name__
    public.__doc__ = f"""A new list of the cards, sorted by {method}. Equal cards keep their order.

    >>> {sort.__name__}("3 1 2")
    [1, 2, 3]
    """
    return public


patience_sort = _public_sort(patience.patience_sort, "dealing piles and collecting them")
quicksort = _public_sort(sorts.quicksort, "splitting each pile around its middle card")
mergesort = _public_sort(sorts.mergesort, "merging runs of 1, 2, 4, ... cards")
insertion_sort = _public_sort(sorts.insertion_sort, "sliding each card into place")
selection_sort = _public_sort(sorts.selection_sort, "picking out the smallest card each time")
