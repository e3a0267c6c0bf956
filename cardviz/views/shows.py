"""Players of shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cardviz.cards.deck import Cards
from cardviz.cards.parse import packet
from cardviz.tracing import watch as watching
from cardviz.tracing.step import Step, drawable
from cardviz.views import stills
from cardviz.views.player import Player


@dataclass(frozen=True, repr=False)
class _Picture:
    step: Step

    def __repr__(self) -> str:
        return stills.describe(self.step)

    def _repr_html_(self) -> str:
        return stills.picture(self.step)


def show_cards(decks: Cards | Mapping[str, Cards], *, marked: Cards = ()) -> _Picture:
    """A still picture of a deck, or of several by name. The `marked` cards get a stripe.

    >>> show_cards({"Before": "2 3", "After": "3 2"})
    Before: 2 3; After: 3 2
    """
    named = decks if isinstance(decks, Mapping) else {"Deck": decks}
    piles = {str(name): drawable(deck, "print") for name, deck in named.items()}
    return _Picture(Step("", piles, marked=packet(marked)))


def watch(function: Callable[..., Any], *args: Any) -> Player:
    """Play any function as cards, on copies of `args`, with its own source beside them.

    An error ends the replay on the line at fault, and an endless run is cut short.

    >>> def bury(deck):
    ...     deck.append(deck.pop(0))
    ...     return deck
    >>> watch(bury, [1, 2, 3]).result
    [2, 3, 1]
    """
    trace, outcome = watching.watch(function, args)
    print(outcome.printed, end="")
    return Player(trace)
