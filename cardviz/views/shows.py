"""The engine's own pictures: some cards, a folded answer, and a player of anybody's function."""

from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

from cardviz.cards.deck import Cards, Deck
from cardviz.cards.parse import DeckError, packet, parse_deck
from cardviz.tracing.step import Step, check_drawable, drawable
from cardviz.tracing.table import items_of
from cardviz.tracing.watch import Watcher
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


@dataclass(frozen=True, repr=False)
class _Folded:
    label: str
    things: tuple[Any, ...]

    def __repr__(self) -> str:
        return "\n".join([f"{self.label}:", *map(str, self.things)])

    def _repr_html_(self) -> str:
        inside = "".join(
            thing._repr_html_()
            if hasattr(thing, "_repr_html_")
            else f'<pre class="mathjax_ignore">{escape(str(thing))}</pre>'
            for thing in self.things
        )
        summary = f'<summary style="cursor:pointer;font-weight:600">{escape(self.label)}</summary>'
        return f'<details style="width:100%">{summary}{inside}</details>'


def folded(*things: Any, label: str = "Answer") -> _Folded:
    """Text, pictures or players that stay out of sight until the reader asks for them.

    >>> folded(6 * 7)._repr_html_()[:8]
    '<details'
    """
    return _Folded(label, things)


def _as_list(arg: Any) -> Any:
    """A `Deck` or deck text as a list that can be changed. A plain word, such as "at", is none."""
    if isinstance(arg, str) and not (arg.isalpha() and arg.islower()):
        with suppress(DeckError):
            return list(parse_deck(arg))
    return list(arg) if isinstance(arg, Deck) else arg


def watch(
    function: Callable[..., Any],
    *args: Any,
    piles: Mapping[str, str] | Iterable[str] | None = None,
) -> Player:
    """Play any function as cards, on copies of `args`, with its own source beside them.

    `piles` chooses the variables to draw, and names them. A comment that starts `#:` captions
    its line. An error ends the replay on the line at fault, and an endless run is cut short.

    >>> def bury(deck):
    ...     deck.append(deck.pop(0))
    ...     return deck
    >>> player = watch(bury, "A 2 3", piles={"deck": "Deck"})
    >>> player.steps[1].narration, player.result
    ('Move A to the back of Deck.', [2, 3, A])
    """
    if not callable(function):
        raise TypeError("Give the function's name, then its arguments: cv.watch(my_sort, [3, 1]).")
    if hasattr(function, "__plain__"):  # one of ours, behind its checks
        function = function.__wrapped__  # type: ignore[attr-defined]
    if piles is not None and not isinstance(piles, Mapping):
        piles = {name: name for name in ([piles] if isinstance(piles, str) else piles)}
    lists = tuple(map(_as_list, args))
    for arg in lists:
        if isinstance(arg, Sized) and not isinstance(arg, str) and items_of(arg) is not None:
            check_drawable(len(arg), "a plain call")
    trace, outcome = (watcher := Watcher(piles)).run(function, lists)
    was_converted = any(new is not old for new, old in zip(lists, args))
    if was_converted and isinstance(outcome.error, TypeError | AttributeError):
        # It may be written for strings, or need a deck that can be hashed.
        second = (other := Watcher(piles)).run(function, args)
        if not second[1].error:
            watcher, (trace, outcome) = other, second
    print(outcome.printed, end="")
    for note in dict.fromkeys(watcher.notes):
        print(note)
    return Player(trace)
