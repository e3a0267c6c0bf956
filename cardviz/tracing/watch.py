"""Trace anybody's function, by finding the cards among its variables."""

import inspect
import re
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Real
from types import FrameType
from typing import Any

from cardviz.cards.deck import Card
from cardviz.cards.words import brief, plural, say
from cardviz.tracing import guard
from cardviz.tracing.recorder import Recorder
from cardviz.tracing.source import Listing
from cardviz.tracing.step import MAX_CARDS, Pile, Step, Trace, check_drawable

MAX_STEPS = 1000
_MAX_FRAMES = 12
_SEQUENCES = (list, tuple, deque)
_SCALARS = (int, str, Card, Real)
Piles = dict[str, tuple[Any, ...]]


def as_piles(name: str, value: Any) -> Piles | None:
    """A value as cards: one row, or a column for each sequence inside it. None if it isn't."""
    if isinstance(value, str) and re.fullmatch("[A2-9TJQK]+", value):
        value = tuple(value)
    if not isinstance(value, _SEQUENCES) or len(value) > MAX_CARDS:
        return None
    if not any(isinstance(item, _SEQUENCES) for item in value):
        return {name: tuple(map(_frozen, value))}
    columns: Piles = {}
    for index, item in enumerate(value):
        pile = item if isinstance(item, _SEQUENCES) else [item]
        columns[f"{name}[{index}]"] = Pile(map(_frozen, islice(pile, 2 * MAX_CARDS + 1)))
    return columns if sum(map(len, columns.values())) <= 2 * MAX_CARDS else None


def _frozen(item: Any) -> Any:
    """A card, or a few words for what can't be one: a mutable thing, or a number too long."""
    is_card = isinstance(item, _SCALARS) and not (isinstance(item, int) and abs(item) > 10**30)
    return item if is_card else sys.intern(brief(item))


class _Watcher:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.follows = guard.learners_code(function)
        self.listing = Listing()
        self.steps: list[Step] = []
        self.holders: set[str] = set()  # variables seen to take a card out of a pile
        self.piles: Piles = {}
        self.counters: dict[str, Any] = {}
        self.frame: FrameType | None = None
        self.root: FrameType | None = None
        self.line: int | None = None

    def look(self, frames: Iterable[FrameType]) -> None:
        """Read the table from frames, innermost first. Two names for one list are one pile."""
        variables: dict[str, Any] = {}
        own = None
        for frame in islice(frames, _MAX_FRAMES):
            own = frame.f_locals if own is None else own
            shared = {n: frame.f_globals.get(n) for n in frame.f_code.co_names}
            lists = {n: v for n, v in shared.items() if isinstance(v, list | deque)}
            variables = {**lists, **frame.f_locals, **variables}
        piles: Piles = {}
        seen: set[int] = set()
        counters: dict[str, Any] = {}
        # Tables first, so that `pile` in `for pile in piles` isn't drawn a second time.
        drawn = {name: as_piles(name, value) for name, value in variables.items()}
        for name, found in drawn.items():
            if found and name not in found:
                seen.update(id(item) for item in variables[name] if isinstance(item, list | deque))
        for name, value in variables.items():
            if not name.isidentifier() or id(value) in seen:
                continue
            if found := drawn[name]:
                piles |= found
                seen.update([id(value)] * isinstance(value, list | deque))
            elif isinstance(value, _SEQUENCES):
                counters[name] = f"{len(value):,} items, too many to draw"
            elif name in (own or ()) and name != "_" and isinstance(value, _SCALARS):
                counters[name] = value[:40] if isinstance(value, str) else _frozen(value)
        before = _labels(c for n, p in self.piles.items() if n not in self.holders for c in p)
        gone = before - _labels(card for pile in piles.values() for card in pile)
        for name, value in counters.items():
            fresh = name not in self.counters or self.counters[name] is not value
            if fresh and str(value) in gone and piles.keys() >= self.piles.keys() - self.holders:
                self.holders.add(name)
            # A held card is drawn in the hand until it lands in a pile.
            if name in self.holders and (str(value) in gone or not fresh and name in self.piles):
                landed = _labels(c for p in piles.values() for c in p) - before
                if str(value) not in landed:
                    piles[name] = (value,)
        self.piles, self.counters = piles, counters

    def stack(self, frame: FrameType | None) -> list[FrameType]:
        frames: list[FrameType] = []
        while frame and frame.f_code is not Recorder.run.__code__ and len(frames) < _MAX_FRAMES:
            frames += [frame] * self.follows(frame)
            frame = frame.f_back
        return frames

    def observe(self, frame: FrameType, event: str, line: int | None, _: Any) -> None:
        if event == "exception" or len(self.steps) >= MAX_STEPS - 1:
            return
        code = frame.f_code
        if code.co_name.startswith("<") and self.steps:
            return  # a comprehension or a key function is part of its caller's line
        called = event == "call" and frame.f_lineno == code.co_firstlineno
        returned = event == "line" and frame is not self.frame
        if not (called or returned or (line and frame is self.frame)):
            return  # nothing has run, or a value is only passing through on its way out
        self.listing.add(code)
        self.frame, self.line = frame, self.listing.number(code, line or frame.f_lineno)
        before, counted = self.piles, self.counters
        self.look(self.stack(frame))
        if not self.steps:
            self.root = frame
            self.keep(f"{code.co_name} starts.")
        elif before != self.piles or (not self.piles and counted != self.counters):
            words, moved = _describe(before, self.piles)
            if not self.piles:  # with no cards to follow, follow the numbers
                changed = (f"{n} to {v}" for n, v in self.counters.items() if counted.get(n) != v)
                words = " and ".join(f"sets {change}" for change in changed)
            if called:
                self.keep(f"{code.co_name} is called.")
            elif returned:
                self.keep(f"Back in the earlier call of {code.co_name}.")
            elif words:
                self.keep(f"{self.where()} {words}.", moved)

    def where(self) -> str:
        return f"Line {self.line}" if self.line else "The function"

    def keep(self, words: str, moved: tuple[Any, ...] = (), extra: Piles | None = None) -> None:
        self.steps.append(Step(words, self.piles | (extra or {}), moved, self.counters, self.line))

    def on_yield(self, item: Any) -> None:
        if len(self.steps) < MAX_STEPS - 1:
            self.keep(f"{self.where()} yields {brief(item)}.", extra=as_piles("yielded", item))


def _labels(cards: Iterable[Any]) -> Counter[str]:
    return Counter(map(str, cards))


def _describe(before: Piles, after: Piles) -> tuple[str, tuple[Any, ...]]:
    """What a line did, and to which cards."""
    gained, lost, reordered = {}, {}, []
    for name, pile in after.items():
        old = before.get(name, ())
        if old is pile or list(map(str, old)) == list(map(str, pile)):
            continue
        new = _labels(pile) - _labels(old)
        if new:
            gained[name] = tuple({str(c): c for c in pile if str(c) in new}.values())
        if dropped := _labels(old) - _labels(pile):
            lost[name] = tuple(dropped)
        if not new and not dropped:
            reordered.append(name)

    def named(cards: tuple[Any, ...]) -> str:
        return say(*map(str, cards)) if len(cards) <= 6 else plural(len(cards), "card")

    if gained:
        target, cards = next(iter(gained.items()))
        if len(gained) > 2:
            return f"changes {target} and {len(gained) - 1} other piles", ()
        source = next((name for name in lost if name != target), None)
        if source and tuple(map(str, cards)) == lost[source]:
            return f"moves {named(cards)} from {source} to {target}", cards
        words = " and ".join(f"{named(cards)} in {name}" for name, cards in gained.items())
        return f"puts {words}", tuple(card for cards in gained.values() for card in cards)
    if lost:
        return "takes " + " and ".join(
            f"{named(c)} out of {n}" for n, c in islice(lost.items(), 2)
        ), ()
    if reordered:
        name = reordered[0]
        moved = tuple(a for a, b in zip(after[name], before[name]) if str(a) != str(b))
        return f"reorders {name}", moved if len(moved) == 2 else ()
    empty = [name for name in after if name not in before]
    return (f"starts {' and '.join(empty[:3])} with no cards" if empty else ""), ()


def watch(
    function: Callable[..., Any], args: tuple[Any, ...], **limits: Any
) -> tuple[Trace, guard.Outcome]:
    if not callable(function):
        raise TypeError("Give the function's name, then its arguments: cv.watch(my_sort, [3, 1]).")
    for arg in args:
        if isinstance(arg, (*_SEQUENCES, range)):
            check_drawable(len(arg), "a plain call")
    watcher = _Watcher(function)
    if code := getattr(inspect.unwrap(function), "__code__", None):
        watcher.listing.add(code)
    outcome = guard.attempt(function, args, watcher.observe, watcher.on_yield, **limits)
    if watcher.root and not outcome.fault:
        # The answer comes from the outermost call, whichever call ran last.
        watcher.line = watcher.listing.number(watcher.root.f_code, watcher.root.f_lineno)
        watcher.look([watcher.root])
    elif outcome.fault:
        frame, line = outcome.fault[-1]
        watcher.listing.add(frame.f_code)
        watcher.line = watcher.listing.number(frame.f_code, line)
        watcher.look(frame for frame, _ in reversed(outcome.fault))
    if outcome.stopped:
        watcher.keep(
            f"Stopped here, because {outcome.stopped}; it may never end, or need a smaller input."
        )
    elif outcome.error:
        watcher.keep(f"{watcher.where()} raised {guard.describe(outcome.error)}")
    else:
        words = f"It ends, and its answer is {brief(outcome.value)}."
        watcher.keep(words, extra=as_piles("answer", outcome.value))
    name = getattr(function, "__name__", "function")
    title = f"{name}({', '.join(map(brief, args))})"
    return Trace(title, tuple(watcher.steps), tuple(watcher.listing.lines), outcome.value), outcome
