"""The one data type: cards in named piles, a step at a time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from cardviz.cards.deck import Cards, Deck
from cardviz.cards.parse import as_deck

MAX_CARDS = 104
MAX_STEPS = 3000
SUITED = re.compile("([A2-9TJQK])([SHDC])")


class Pile(tuple[Any, ...]):
    """Cards on the table, bottom card first, drawn as a column.

    A `Deck` is drawn as a row with its top labelled, and any other tuple as a plain row.
    """

    __slots__ = ()


class Node(NamedTuple):
    """A card in a tree. `path` is the turns from the root: 0 for left, 1 for right."""

    path: tuple[int, ...]
    card: Any
    lit: bool = False


class Question(NamedTuple):
    """What predict mode asks before its step is shown."""

    prompt: str
    choices: tuple[str, ...]
    answer: str
    why: str


@dataclass(frozen=True)
class Step:
    """One frame. `line` counts from 1 in the listing; `marked` cards are drawn with a stripe."""

    narration: str
    piles: Mapping[str, tuple[Any, ...]]
    moved: tuple[Any, ...] = ()
    counters: Mapping[str, Any] = field(default_factory=dict)
    line: int | None = None
    marked: tuple[Any, ...] = ()
    tree: tuple[Node, ...] = ()
    question: Question | None = None

    def __post_init__(self) -> None:
        # The algorithm goes on changing its lists, so keep copies.
        piles = {k: v if isinstance(v, tuple) else tuple(v) for k, v in self.piles.items()}
        object.__setattr__(self, "piles", MappingProxyType(piles))
        object.__setattr__(self, "counters", MappingProxyType(dict(self.counters)))


@dataclass(frozen=True)
class Trace:
    title: str
    steps: tuple[Step, ...]
    listing: tuple[str, ...] = ()
    result: Any = None
    tree_title: str = ""


def drawable(deck: Cards, instead: str, *, ordered: bool = False) -> Deck:
    """The deck, if it fits a picture. `instead` names what gives the answer without one."""
    if isinstance(deck, range):
        check_drawable(len(deck), instead)
    cards = as_deck(deck, ordered=ordered)
    check_drawable(len(cards), instead)
    if not cards:
        raise ValueError("There are no cards to draw. Try a deck such as '3 1 2'.")
    return cards


def check_drawable(size: int, instead: str) -> None:
    if size > MAX_CARDS:
        raise ValueError(
            f"A picture holds at most {MAX_CARDS} cards, and this has {size:,}. "
            f"Try fewer cards, or {instead} for the answer without a picture."
        )
