"""The `show_*` functions: check the input, trace the algorithm, and return its `Player`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import comb
from typing import Any

from cardviz import api
from cardviz.cards.deck import Cards, whole
from cardviz.cards.parse import places
from cardviz.topics.patience import players as patience
from cardviz.topics.riffle import players as riffle
from cardviz.topics.riffle.plain import Packet
from cardviz.topics.sorts import players as sorts
from cardviz.topics.trick import players as trick
from cardviz.topics.trick.plain import Rule
from cardviz.tracing import watch as watching
from cardviz.tracing.step import Step, check_drawable, drawable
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
    return _Picture(Step("", piles, marked=api.packet(marked)))


def _packets(left: Cards, right: Cards) -> tuple[Packet, Packet]:
    packets = api.packet(left), api.packet(right)
    drawable(packets[0] + packets[1], "cv.interleavings")
    return packets


def show_divisions(deck: Cards) -> Player:
    """Every way to cut the deck in two.

    >>> len(show_divisions("2345678").result)
    6
    """
    return Player(riffle.divisions(drawable(deck, "cv.divisions")))


def show_interleaving(left: Cards, right: Cards, which: int = 1) -> Player:
    """One interleaving, card by card. `which` counts from 1 in the order they are listed.

    >>> show_interleaving("23", "45", which=2).result
    [2, 4, 3, 5]
    """
    one, other = _packets(left, right)
    which = whole("which", which, 1, comb(len(one) + len(other), len(one)))
    return Player(riffle.interleaving(one, other, which))


def show_recursion(left: Cards, right: Cards) -> Player:
    """Every interleaving of two packets, with the tree of calls that finds them.

    >>> show_recursion("2", "3").result
    [(2, 3), (3, 2)]
    """
    return Player(riffle.recursion(*_packets(left, right)))


def show_riffle(deck: Cards, *, seed: int = 0) -> Player:
    """Every division and interleaving; past 10 cards, one riffle picked by `seed`, card by card.

    The result is the outcomes shown.

    >>> len(show_riffle("2345").result)
    14
    """
    return Player(riffle.riffles(drawable(deck, "cv.riffles"), whole("seed", seed)))


def show_route(order: Cards) -> Player:
    """The fewest riffles that take a sorted deck to `order`.

    >>> show_route("4253").result
    [(4, 2, 5, 3)]
    """
    cards = drawable(order, "cv.fewest_riffles", ordered=True)
    places(cards)  # refuses repeated cards
    return Player(riffle.route(cards))


def show_faro(deck: Cards, times: int | None = None, *, out: bool = True) -> Player:
    """Perfect shuffles: `times` of them, or as many as bring the deck back.

    >>> show_faro(range(8)).steps[-1].counters["shuffles"]
    3
    """
    cards = drawable(deck, "cv.faro")
    if times is None:
        home = list(range(len(cards)))
        times = next(t for t in range(1, len(cards) + 1) if api.faro(home, t, out=out) == home)
    return Player(riffle.faro(cards, whole("times", times, 0, 200), bool(out)))


def show_trick(n: int, moves: Rule | None = None) -> Player:
    """Stack the trick for n cards, by running it backwards on a deque.

    >>> show_trick(4).result
    [2, 1, 4, 3]
    """
    check_drawable(whole("n", n, 1), "cv.arrange_trick")
    return Player(trick.arranging(api.move_counts(n, moves)))


def show_performance(deck: Cards, moves: Rule | None = None) -> Player:
    """Perform the trick with a stack, stopping at the first card revealed out of order.

    >>> show_performance("1 2 3").steps[-1].narration
    'Reveal the top card: it is 2, not 1, so the trick fails here.'
    """
    cards = drawable(deck, "cv.perform_trick", ordered=True)
    return Player(trick.performing(cards, api.move_counts(len(cards), moves)))


def show_piles(deck: Cards, stack_equal: bool = False) -> Player:
    """The first half of patience sort: dealing.

    >>> show_piles("2 3 1").result
    [[2, 1], [3]]
    """
    return Player(patience.dealing(drawable(deck, "cv.deal_piles", ordered=True), stack_equal))


def show_patience(deck: Cards) -> Player:
    """Patience sort: deal the piles, then collect them with a heap.

    >>> show_patience("2 3 1").result
    [1, 2, 3]
    """
    return Player(patience.sorting(drawable(deck, "cv.patience_sort", ordered=True)))


def show_longest(deck: Cards) -> Player:
    """Find a longest increasing subsequence by following pointers back through the piles.

    >>> show_longest("2 3 1").result
    [2, 3]
    """
    return Player(patience.longest(drawable(deck, "cv.longest_increasing", ordered=True)))


def show_sort(deck: Cards, algorithm: str) -> Player:
    """One of "patience", "quicksort", "mergesort", "insertion" and "selection".

    >>> show_sort("3 1 2", "selection").steps[-1].counters["comparisons"]
    3
    """
    name = str(getattr(algorithm, "__name__", algorithm)).removesuffix("_sort")
    if name not in sorts.TRACERS:
        raise ValueError(f"Choose one of {', '.join(sorts.TRACERS)}; or cv.watch your own sort.")
    return Player(sorts.TRACERS[name](drawable(deck, "cv.count_comparisons", ordered=True)))


def show_race(deck: Cards) -> Player:
    """All five sorts at once, a comparison at a time. The result is each one's total.

    >>> show_race(range(8)).result["insertion"]
    7
    """
    return Player(sorts.race(drawable(deck, "cv.count_comparisons", ordered=True)))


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
