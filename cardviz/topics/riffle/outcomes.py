"""List riffle outcomes lazily, at any size."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from cardviz.topics.riffle.plain import Packet, divisions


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
