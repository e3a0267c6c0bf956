"""The bug to find in the lesson on patience sort."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from cardviz.practice.exercise import exercise

Row = list[int]


def _searches(sizes: Iterable[int]) -> Iterator[tuple[Row, int]]:
    """A card on, between and beyond the tops, which are all different and then in equal pairs."""
    for size in sizes:
        for repeats in (1, 2) if size > 1 else (1,):
            tops = [2 * (place // repeats + 1) for place in range(size)]
            yield from ((tops, card) for card in range(1, max(tops, default=0) + 2))


@exercise(
    inputs=[*_searches(range(9)), ([-7, 0, 30], -9), ([-7, 0, 30], 0)],
    larger=_searches([13]),
    forbid=["bisect", "bisect_left", "bisect_right"],
    hints=[
        "The 5 belongs on the 7, at position 3. Stop when 3 is no longer from `low` to `high`.",
        "The search has just seen that `tops[middle]` is larger than the card. Can that be the "
        "first larger top?",
        "It can, so `middle` must stay in the range when `high` comes down.",
    ],
)
def find_pile(tops: Row, card: int) -> int:
    low, high = 0, len(tops)
    while low < high:
        middle = (low + high) // 2
        if card < tops[middle]:
            high = middle  # this may be the first larger top, so keep it
        else:
            low = middle + 1
    return low


@find_pile.mistake("The search throws away a pile that it hasn't ruled out. Watch the arrows.")
def _drops_the_middle(tops: Row, card: int) -> int:
    low, high = 0, len(tops)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle - 1) if card < tops[middle] else (middle + 1, high)
    return low


find_pile.mistake("That stops at an equal top. A card goes only on a larger one.")(
    lambda tops, card: bisect_left(tops, card)
)
