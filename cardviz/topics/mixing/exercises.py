"""The exercises on telling whether a deck is shuffled."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations_with_replacement, product

from cardviz.practice.exercise import exercise
from cardviz.topics.patience.exercises import deal_piles

Law = Mapping[int, float]  # or exact fractions
# Results that start anywhere, leave gaps, and come in any order.
_RESULTS = [(1,), (2,), (1, 2), (2, 1), (0, 3), (1, 2, 3), (3, 4, 5), (6, 2, 4), (2, 3, 5, 11, 7)]
_LAWS = [
    {x: Fraction(2 * i, len(results) * (len(results) + 1)) for i, x in enumerate(results, 1)}
    for results in _RESULTS
]
_RANGES = list(combinations_with_replacement([1, 2, 3, 4, 6, 12], 2)) + [(0, 0), (0, 3)]


@exercise(
    inputs=((law, low, high) for law in _LAWS for low, high in _RANGES),
    hints=[
        "A count may be missing from the dict. `odds.items()` gives those there, with chances.",
        "Add the chances of the counts with `low <= piles <= high`.",
    ],
)
def chance_between(odds: Law, low: int, high: int) -> float:
    return sum(chance for piles, chance in odds.items() if low <= piles <= high)


_ENDS = "Both ends count: `low <= piles <= high`. Remember that range() stops one short."
chance_between.mistake(_ENDS)(lambda odds, low, high: chance_between(odds, low, high - 1))
chance_between.mistake(_ENDS)(lambda odds, low, high: chance_between(odds, low + 1, high - 1))


@exercise(
    inputs=sorted(product(_LAWS, repeat=2), key=lambda laws: sum(map(len, laws))),
    hints=[
        "`p.keys() | q.keys()` is every result of either law, and `p.get(x, 0)` its chance in p.",
        "Add up the absolute differences, and halve the sum.",
    ],
)
def total_variation(p: Law, q: Law) -> float:
    gaps = [p.get(x, 0) - q.get(x, 0) for x in p.keys() | q.keys()]
    return sum(abs(gap) for gap in gaps) / 2


total_variation.mistake("Each difference counts as an excess and as a shortfall. Halve the sum.")(
    lambda p, q: 2 * total_variation(p, q)
)
total_variation.mistake("Results that only q has are left out. Go through the keys of both.")(
    lambda p, q: sum(abs(p[x] - q.get(x, 0)) for x in p) / 2
)


@exercise(
    inputs=((k,) for k in (2, 3, 4, 5, 6, 1)),
    larger=[(7,), (8,)],
    forbid=["pile_odds"],
    hints=[
        "Under GSR, each of the `2**k` ways for the coins to land is equally likely.",
        "`cv.riffles(range(k))` lists all but two of them. Which two, and what order do they give?",
        "Add the pile counts of the listed outcomes, add 2 × k for the two others, and divide.",
    ],
)
def mean_piles_after_riffle(k: int) -> Fraction:
    # Under GSR, all 2**k words of L and R are equally likely.
    total = 0
    for hands in product("LR", repeat=k):
        cut = hands.count("L")
        left, right = iter(range(cut)), iter(range(cut, k))
        total += len(deal_piles([next(left if hand == "L" else right) for hand in hands]))
    return Fraction(total, 2**k)


mean_piles_after_riffle.mistake(
    "That is the mean over the listed outcomes. GSR also allows an empty packet, which leaves the "
    "deck unchanged in two more ways."
)(lambda k: (mean_piles_after_riffle(k) * 2**k - 2 * k) / (2**k - 2))
