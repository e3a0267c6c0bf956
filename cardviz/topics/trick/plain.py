"""The card trick: move cards under, reveal one, and repeat."""

# ruff: noqa: B007 - the narrator reads the loops' counters

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

Rule = Callable[[int], int]


def perform_trick(stack: Sequence[Any], moves: Rule = lambda turn: turn) -> list[Any]:
    deck, revealed = deque(stack), []
    for turn in range(1, len(stack) + 1):
        for move in range(moves(turn)):
            deck.append(deck.popleft())  #: @moved
        revealed.append(deck.popleft())  #: @revealed
    return revealed


def arrange_trick(n: int, moves: Rule = lambda turn: turn) -> list[int]:
    deck: deque[int] = deque()
    for card in range(n, 0, -1):
        deck.appendleft(card)  #: @placed
        for move in range(moves(card)):
            deck.appendleft(deck.pop())  #: @moved
    return list(deck)
