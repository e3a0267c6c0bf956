"""Exercises on shuffledness that need a thought of the learner's own."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from cardviz.practice.exercise import exercise
from cardviz.practice.inputs import hands

Law = dict[int, Fraction]
# Ties, gaps, results in no order, and a likeliest result that lies outside the best range.
_WEIGHTS = [
    {4: 1},
    {1: 1, 2: 3},
    {1: 1, 2: 4, 3: 1},
    {5: 3, 2: 1, 3: 4},
    {0: 4, 3: 3, 4: 3},
    {1: 1, 2: 13, 3: 9, 4: 1},
    {12: 5, 7: 1, 9: 2, 10: 6, 11: 1, 15: 5},
]
_LAWS = [{x: Fraction(w, sum(each.values())) for x, w in each.items()} for each in _WEIGHTS]
_SHARES = [Fraction(percent, 100) for percent in (50, 60, 75, 95, 100)]


@exercise(
    inputs=((law, share) for law in _LAWS for share in _SHARES),
    hints=[
        "A range worth trying starts at a result of the law, and ends at one.",
        "Try every `low` with every `high` from there up, and add the chances between them.",
        "Of the ranges that reach `share`, keep the smallest `high - low + 1`.",
    ],
)
def narrowest_range(odds: Law, share: Fraction) -> int:
    widths = []
    for low, high in combinations_with_replacement(sorted(odds), 2):
        if sum(odds[result] for result in odds if low <= result <= high) >= share:
            widths.append(high - low + 1)
    return min(widths)


narrowest_range.mistake("Both ends count: 9 to 14 is six numbers, not five.")(
    lambda odds, share: narrowest_range(odds, share) - 1
)


@exercise(
    inputs=hands([0, 1, 2, 3, 4, 7, 13]),
    hints=[
        "Watch the two arrows. Which pairs of positions are compared?",
        "An inversion is a larger card *before* a smaller one. Is `i` always before `j`?",
        "Start the inner loop just after `i`.",
    ],
)
def wrong_pairs(deck: list[int]) -> int:
    return sum(first > second for first, second in combinations(deck, 2))


wrong_pairs.mistake("It also counts pairs that are in order, when `j` comes before `i`.")(
    lambda deck: sum(first > second for first in deck for second in deck[1:])
)
