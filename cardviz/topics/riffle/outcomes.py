"""List riffle outcomes at any size: lazily as tuples, or quickly as the homework's text."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import Any

from cardviz.cards.deck import RANKS
from cardviz.topics.riffle.counting import count_ways
from cardviz.topics.riffle.plain import Packet, divisions

_BLOCK_LINES = 70_000


def interleavings(left: Packet, right: Packet) -> Iterator[Packet]:
    """The plain version's outcomes in the same order, with no recursion to overflow."""
    for spots in combinations(range(len(left) + len(right)), len(left)):
        merged = list(right)
        for spot, card in zip(spots, left):
            merged.insert(spot, card)
        yield tuple(merged)


def riffles(deck: Packet, rounds: int) -> Iterator[Packet]:
    pending: list[Iterator[Packet]] = [iter([deck])]
    while pending:
        if len(pending) > rounds:
            yield from pending.pop()
        elif (order := next(pending[-1], None)) is None:
            pending.pop()
        else:
            pending.append(way for halves in divisions(order) for way in interleavings(*halves))


def nth_hands(left: int, right: int, index: int) -> str:
    """Which hand gives each card, such as "LRL", in the interleaving listed at `index`."""
    hands = ""
    while left and right:
        starting_left = comb(left + right - 1, right)
        if index < starting_left:
            hands, left = hands + "L", left - 1
        else:
            hands, right, index = hands + "R", right - 1, index - starting_left
    return hands + "L" * left + "R" * right


def all_lines(k: int, rounds: int) -> Iterator[bytes]:
    """The homework's text, in blocks of whole lines.

    A riffle moves positions, whatever cards they hold. So the text of the last rounds is written
    once, and relabelled for each deck that the earlier rounds leave.
    """
    deck = RANKS[:k].encode()
    once = b"".join(
        b"".join(b"%c " % card for card in order) + b"\n" for order in riffles(tuple(deck), 1)
    )

    def relabel(block: bytes, earlier_rounds: int) -> Iterator[bytes]:
        for order in riffles(tuple(deck), earlier_rounds):
            yield block.translate(bytes.maketrans(deck, bytes(order)))

    block, written = once, 1
    while written < rounds and count_ways(k, written + 1) <= _BLOCK_LINES:
        block, written = b"".join(relabel(block, 1)), written + 1
    return relabel(block, rounds - written)


def unique_lines(k: int, rounds: int) -> Iterator[bytes]:
    """Each reachable order once, built a card at a time with at most 2^rounds rising sequences."""
    import numpy as np

    def grow(orders: Any, newest: Any, sequences: Any) -> Iterator[bytes]:
        size = orders.shape[1]
        if size == k:
            text = np.full((len(orders), 2 * k + 1), ord(" "), np.uint8)
            text[:, :-1:2], text[:, -1] = orders, ord("\n")
            yield text.tobytes()
            return
        parts = []
        for spot in range(size + 1):
            more = sequences + (spot <= newest)  # above its predecessor, a card starts a sequence
            fits = more <= 2**rounds
            longer = np.insert(orders[fits], spot, ord(RANKS[size]), axis=1)
            parts.append((longer, np.full(len(longer), spot, np.uint8), more[fits]))
        columns = [np.concatenate(column) for column in zip(*parts)]
        for first in range(0, len(columns[0]), 16_384):
            yield from grow(*(column[first : first + 16_384] for column in columns))

    if k > 1:
        yield from grow(np.array([[ord(RANKS[0])]], np.uint8), *np.array([[0], [1]], np.uint8))
