from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, factorial

import numpy as np
import pytest

import cardviz as cv
from cardviz.topics.mixing import spread as mixing
from tests.baselines import odds_by_partitions


def gsr_law(k, riffles):
    """By brute force: every word of left and right, in every round."""
    law = Counter({tuple(range(k)): Fraction(1)})
    for _ in range(riffles):
        old, law = law, Counter()
        for (deck, chance), hands in product(old.items(), product([0, 1], repeat=k)):
            packets = [list(deck[: hands.count(0)]), list(deck[hands.count(0) :])]
            law[tuple(packets[hand].pop(0) for hand in hands)] += chance / 2**k
    return law


def pushed(law, measure):
    result = Counter()
    for order, chance in law.items():
        result[measure(order)] += chance
    return result


def inversions(order):
    return sum(a > b for a, b in combinations(order, 2))


def mean(law):
    return sum(value * chance for value, chance in law.items())


@pytest.mark.parametrize("k, rounds", list(product(range(1, 6), range(4))))
def test_counts_agree_with_the_list(k, rounds):
    listed = Counter(cv.riffles(range(k), rounds))
    assert (listed.total(), len(listed)) == (cv.count_ways(k, rounds), cv.count_orders(k, rounds))
    assert all(
        cv.count_occurrences(order, rounds) == listed[order] for order in permutations(range(k))
    )


@pytest.mark.parametrize("k, riffles", list(product(range(1, 6), range(4))))
def test_gsr_formulas_agree_with_brute_force(k, riffles):
    law, fair = (
        gsr_law(k, riffles),
        dict.fromkeys(permutations(range(k)), Fraction(1, factorial(k))),
    )
    assert all(cv.order_chance(order, riffles) == law[order] for order in fair)
    assert cv.distance_from_random(k, riffles) == sum(abs(law[o] - fair[o]) for o in fair) / 2
    assert cv.pile_odds(k, riffles) == pushed(law, lambda order: len(cv.deal_piles(order)))
    ours, theirs = pushed(law, inversions), pushed(fair, inversions)
    gap = sum(abs(ours[i] - theirs[i]) for i in theirs) / 2
    assert mixing.inversion_distance(k, riffles) == pytest.approx(gap, abs=1e-12)
    places = [[sum(c for o, c in law.items() if o[j] == i) for j in range(k)] for i in range(k)]
    assert np.allclose(mixing.position_odds(k, riffles), np.array(places, float))


@pytest.mark.parametrize("riffles", [0, 1, 4, 20])
def test_the_determinant_agrees_with_the_sum_over_shapes(riffles):
    assert cv.pile_odds(22, riffles) == odds_by_partitions(22, riffles)


def test_published_figures():
    distances = [round(float(cv.distance_from_random(52, m)), 3) for m in range(5, 11)]
    assert distances == [0.924, 0.614, 0.334, 0.167, 0.085, 0.043]
    means = [round(float(mean(cv.pile_odds(52, m))), 3) for m in (*range(1, 8), None)]
    assert means == [31.281, 21.198, 16.296, 13.903, 12.727, 12.144, 11.855, 11.566]
    totals = [factorial(k) * mean(cv.pile_odds(k)) for k in range(1, 9)]
    assert totals == [1, 3, 12, 58, 335, 2261, 17465, 152020]
    assert [cv.count_orders(6, rounds) for rounds in (1, 2, 3)] == [58, 662, 720]
    assert cv.count_orders(8, 2) == 20_160


def test_the_largest_sizes():
    law = cv.pile_odds(64, 20)
    assert sum(law.values()) == 1
    assert law[64] == cv.order_chance(range(64), 20)
    assert law[1] == cv.order_chance(range(64, 0, -1), 20)
    fair = cv.pile_odds(64)
    assert (fair[1] + fair[2]) * factorial(64) == comb(128, 64) // 65  # a Catalan number
    assert fair[63] * factorial(64) == 63**2  # the orders with one card out of place
    assert cv.distance_from_random(520, 9) > 0.99 > 0.01 > cv.distance_from_random(520, 20)


@pytest.mark.parametrize(
    "function, args",
    [(cv.pile_odds, (65,)), (cv.pile_odds, (52, 21)), (cv.distance_from_random, (10**6, 7))],
)
def test_past_the_limit_points_to_simulation(function, args):
    with pytest.raises(ValueError, match="at most.*sample_decks"):
        function(*args)


def test_the_report():
    pack = cv.new_deck()
    two_down = pack[:26] + pack[38:25:-1] + pack[:38:-1]
    assert cv.deck_report(two_down).rising_sequences == 25
    untouched = cv.deck_report(two_down, start=two_down)
    assert (untouched.piles, untouched.rising_sequences, untouched.inversions) == (52, 1, 0)
    assert untouched.likelihoods[0] == factorial(52)
    assert "can't prove" in str(untouched) and "very unusual" in str(untouched)
    assert cv.deck_report(pack, "factory").rising_sequences == 27
    assert cv.deck_report(range(104, 0, -1)).inversions == 104 * 103 // 2
    with pytest.raises(ValueError, match="Missing: KC"):
        cv.deck_report(pack[:51], "factory")
