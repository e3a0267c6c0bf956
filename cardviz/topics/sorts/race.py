"""Decks to race the sorts on, and what each sort costs on them."""

import random
import timeit
from functools import cache, partial

from cardviz.cards.deck import whole
from cardviz.topics.patience.plain import sort_by_hand
from cardviz.topics.sorts.plain import SORTS, Sort
from cardviz.tracing.comparisons import count_comparisons

KINDS = ("random", "sorted", "reversed", "riffled once", "many ties")
SIZES = (16, 32, 64, 128, 256, 512)
RUNNERS: dict[str, Sort] = {**SORTS, "sorted()": sorted}


def make_deck(kind: str, n: int, *, seed: int = 0) -> list[int]:
    """n numbered cards: "random", "sorted", "reversed", "riffled once" (GSR) or "many ties".

    >>> make_deck("reversed", 4), set(make_deck("many ties", 100))
    ([4, 3, 2, 1], {1, 2, 3, 4})
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}.")
    cards = list(range(1, whole("n", n, 1, 10**7) + 1))
    rng = random.Random(whole("seed", seed))
    if kind == "random":
        rng.shuffle(cards)
    elif kind == "reversed":
        cards.reverse()
    elif kind == "many ties":
        cards = [rng.randint(1, 4) for _ in cards]
    elif kind == "riffled once":
        hands = [rng.random() < 0.5 for _ in cards]
        left, right = iter(cards[: sum(hands)]), iter(cards[sum(hands) :])
        cards = [next(left if hand else right) for hand in hands]
    return cards


@cache
def costs(kind: str, measure: str, seed: int) -> dict[str, list[float]]:
    """Each sort's comparisons, or its best time in microseconds, at each of `SIZES`."""
    if measure not in ("comparisons", "time"):
        raise ValueError(f"measure must be 'comparisons' or 'time', not {measure!r}.")

    def cost(sort: Sort, deck: list[int]) -> float:
        if measure == "comparisons":
            return count_comparisons(sort, deck)
        return 1e6 * min(timeit.repeat(partial(sort, deck), number=1, repeat=5))

    decks = [make_deck(kind, n, seed=seed) for n in SIZES]
    return {name: [cost(sort, deck) for deck in decks] for name, sort in RUNNERS.items()}


def looks_by_hand(deck: list[int]) -> dict[str, int]:
    """Comparisons as a person makes them: patience scans the table, with no search or heap."""
    return {
        n: count_comparisons(sort, deck) for n, sort in (SORTS | {"patience": sort_by_hand}).items()
    }
