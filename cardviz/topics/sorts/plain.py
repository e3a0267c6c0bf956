"""Patience sort's rivals, written as they are done with cards. None recurses; all are stable."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from cardviz.topics.patience.plain import patience_sort


def selection_sort(deck: Sequence[Any]) -> list[Any]:
    hand, done = list(deck), []
    while hand:
        best = 0
        for i in range(1, len(hand)):
            if hand[i] < hand[best]:
                best = i
        done.append(hand.pop(best))
    return done


def insertion_sort(deck: Sequence[Any]) -> list[Any]:
    done: list[Any] = []
    for card in deck:
        place = len(done)
        while place > 0 and card < done[place - 1]:
            place -= 1
        done.insert(place, card)
    return done


def mergesort(deck: Sequence[Any]) -> list[Any]:
    cards, width = list(deck), 1
    while width < len(cards):
        merged = []
        for start in range(0, len(cards), 2 * width):
            middle = start + width
            left = deque(cards[start:middle])
            right = deque(cards[middle : middle + width])
            while left or right:
                if not left or (right and right[0] < left[0]):
                    merged.append(right.popleft())
                else:
                    merged.append(left.popleft())
        cards, width = merged, 2 * width
    return cards


def quicksort(deck: Sequence[Any]) -> list[Any]:
    waiting, done = [(list(deck), False)], []
    while waiting:
        pile, settled = waiting.pop()
        if settled or len(pile) < 2:
            done.extend(pile)
            continue
        middle = len(pile) // 2
        pivot = pile[middle]
        low, same, high = [], [], []
        for i, card in enumerate(pile):
            if i != middle and card < pivot:
                low.append(card)
            elif i != middle and card > pivot:
                high.append(card)
            else:
                same.append(card)
        waiting += (high, False), (same, True), (low, False)
    return done


Sort = Callable[[Sequence[Any]], list[Any]]
SORTS: dict[str, Sort] = {
    "patience": patience_sort,
    "quicksort": quicksort,
    "mergesort": mergesort,
    "insertion": insertion_sort,
    "selection": selection_sort,
}
