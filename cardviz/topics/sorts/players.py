"""What the players say about patience sort's rivals, and the race between them all."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from cardviz.cards.deck import Deck
from cardviz.cards.words import plural, say
from cardviz.topics.patience import players as patience
from cardviz.topics.sorts import plain as sorts
from cardviz.tracing.comparisons import Tally
from cardviz.tracing.step import Step, Trace
from cardviz.tracing.story import Story, Variables

_RACE_TICKS = 150


def _tell(story: Story, deck: Deck, *names: str) -> Trace:
    tally = Tally()
    table = {name: tuple(deck) if name == "Waiting" else () for name in names}
    opening = Step(f"{plural(len(deck), 'card')} to sort.", table)
    return story.tell(opening, tally.wrap(deck), tally=tally)


def selection(deck: Deck) -> Trace:
    story = Story("Selection sort", sorts.selection_sort)

    @story.after("done.append")
    def _(v: Variables) -> Step:
        words = f"Look through every waiting card, and take the smallest: {say(v.done[-1])}."
        return Step(words, {"Sorted": v.done, "Waiting": v.hand}, (v.done[-1],))

    return _tell(story, deck, "Sorted", "Waiting")


def insertion(deck: Deck) -> Trace:
    story = Story("Insertion sort", sorts.insertion_sort)

    @story.after("done.insert")
    def _(v: Variables) -> Step:
        words = f"{say(v.card)} slides in past {plural(len(v.done) - 1 - v.place, 'larger card')}."
        return Step(words, {"Sorted": v.done, "Waiting": v.deck[len(v.done) :]}, (v.card,))

    return _tell(story, deck, "Sorted", "Waiting")


def mergesort(deck: Deck) -> Trace:
    story = Story("Mergesort", sorts.mergesort)

    def step(words: str, v: Variables, *moved: object) -> Step:
        waiting = v.cards[v.middle + v.width :]
        table = {"Merged": v.merged, "Left run": v.left, "Right run": v.right, "Waiting": waiting}
        return Step(words, table, moved, {"run length": v.width})

    @story.after("right = deque")
    def _(v: Variables) -> Step:
        runs = "the next two sorted runs" if v.right else "the last run, which has no partner"
        return step(f"Pick up {runs}.", v)

    @story.after("right.popleft", "left.popleft")
    def _(v: Variables) -> Step:
        return step(
            f"{say(v.merged[-1])} is the smallest card left in the two runs.", v, v.merged[-1]
        )

    return _tell(story, deck, "Merged", "Left run", "Right run", "Waiting")


def quicksort(deck: Deck) -> Trace:
    story = Story("Quicksort", sorts.quicksort)
    names = "Sorted", "Smaller", "Pivot", "Larger", "Waiting"

    def step(words: str, v: Variables, split: list[Any], rest: list[Any], *moved: object) -> Step:
        waiting = rest + [card for pile, _ in reversed(v.waiting) for card in pile]
        return Step(words, dict(zip(names, map(tuple, (v.done, *split, waiting)))), moved)

    @story.after("done.extend")
    def _(v: Variables) -> Step | None:
        words = f"Nothing smaller is waiting, so {say(*v.pile[:1])} is in its final place."
        return step(words, v, [(), (), ()], []) if v.pile else None

    @story.after("low, same, high =")
    def _(v: Variables) -> Step:
        words = f"Split the next {len(v.pile)} cards around their middle card, {say(v.pivot)}."
        rest = v.pile[: v.middle] + v.pile[v.middle + 1 :]
        return step(words, v, [(), (v.pivot,), ()], rest, v.pivot)

    @story.after("low.append", "high.append", "same.append")
    def _(v: Variables) -> Step | None:
        if v.i == v.middle:
            return None
        last = [bool(pile) and pile[-1] is v.card for pile in (v.low, v.same, v.high)]
        relation = ("smaller than", "equal to", "larger than")[last.index(True)]
        same = v.same + [v.pivot] * (v.i < v.middle)
        rest = [card for i, card in enumerate(v.pile) if v.i < i != v.middle]
        words = f"{say(v.card)} is {relation} the pivot, {say(v.pivot)}."
        return step(words, v, [v.low, same, v.high], rest, v.card)

    return _tell(story, deck, *names)


TRACERS: dict[str, Callable[[Deck], Trace]] = {
    "patience": patience.sorting,
    "quicksort": quicksort,
    "mergesort": mergesort,
    "insertion": insertion,
    "selection": selection,
}


def race(deck: Deck) -> Trace:
    """Every sort's cards in one row each, on a clock that ticks in comparisons."""
    traces = {name: tracer(deck) for name, tracer in TRACERS.items()}
    clocks = {n: [step.counters["comparisons"] for step in t.steps] for n, t in traces.items()}
    totals = {name: clock[-1] for name, clock in clocks.items()}
    end = max(totals.values())
    start = dict.fromkeys(traces, tuple(deck))
    steps = [Step("Five sorts start on the same deck.", start, (), dict.fromkeys(traces, 0))]
    for now in sorted({*totals.values(), *range(1, end, end // _RACE_TICKS + 1)}):
        rows = {}
        for name, trace in traces.items():
            piles = dict(trace.steps[bisect_right(clocks[name], now) - 1].piles)
            undealt = piles.pop("Deck", ())
            rows[name] = (*(card for pile in piles.values() for card in pile), *undealt)
        done = sorted((name for name in totals if totals[name] <= now), key=totals.__getitem__)
        words = f"After {plural(now, 'comparison')}, "
        words += f"finished so far: {', '.join(done)}." if done else "none has finished."
        counters = {n: f"done in {t}" if t <= now else now for n, t in totals.items()}
        steps.append(Step(words, rows, (), counters))
    return Trace("The sorting race", tuple(steps), result=totals)
