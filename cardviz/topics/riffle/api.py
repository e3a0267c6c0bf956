"""The public, checked form of riffles."""

from collections.abc import Iterator
from typing import Any

from cardviz.cards.deck import Cards, whole
from cardviz.cards.parse import as_deck, packet, places
from cardviz.topics.riffle import outcomes as listing
from cardviz.topics.riffle import plain as riffle
from cardviz.topics.riffle.plain import Packet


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
