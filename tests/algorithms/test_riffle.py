from collections import Counter
from itertools import islice, pairwise, permutations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardviz as cv
from cardviz.topics.riffle import plain
from cardviz.topics.riffle.outcomes import nth_hands

orders = st.integers(1, 40).flatmap(lambda k: st.permutations(range(k)))


def words(outcomes):
    return ["".join(map(str, order)) for order in outcomes]


def test_small_decks():
    assert words(cv.riffles("23")) == ["23", "32"]
    assert words(cv.riffles("234")) == ["234", "324", "342", "234", "243", "423"]
    assert [len(list(cv.interleavings(*cut))) for cut in cv.divisions("2345")] == [4, 6, 4]
    assert len(cv.divisions("2345678")) == 6
    assert list(cv.riffles("A")) == []


def test_the_missing_orders_of_four():
    missing = set(words(permutations("2345"))) - set(words(cv.riffles("2345")))
    assert (
        " ".join(sorted(missing)) == "2543 3254 3524 3542 4325 4352 4532 5243 5324 5342 5423 5432"
    )


@given(st.integers(0, 5), st.integers(0, 5))
def test_every_interleaving_keeps_both_packets_in_order(n, m):
    left, right = tuple(range(n)), tuple(range(n, n + m))
    merges = list(cv.interleavings(left, right))
    assert merges == list(plain.interleavings(left, right))
    assert len(set(merges)) == comb(n + m, n)
    for index, merged in enumerate(merges):
        assert tuple(sorted(merged, key=lambda card: card >= n)) == left + right
        assert tuple(plain.interleave([*left], [*right], nth_hands(n, m, index))) == merged


def test_rounds_are_riffles_of_riffles():
    twice = [new for old in plain.riffles((1, 2, 3, 4)) for new in plain.riffles(old)]
    assert list(cv.riffles([1, 2, 3, 4], 2)) == twice
    assert Counter(cv.riffles([1, 2], 0)) == {(1, 2): 1}


def test_listing_is_lazy_and_does_not_recurse():
    assert len(list(islice(cv.riffles(range(3000), rounds=2000), 3))) == 3


@given(orders)
def test_the_route_is_made_of_riffles_and_is_shortest(order):
    route = [tuple(sorted(order)), *cv.fewest_riffles(order)]
    assert list(route[-1]) == list(order)
    assert all(len(cv.rising_sequences(new, start=old)) == 2 for old, new in pairwise(route))
    assert len(route) - 1 == (len(cv.rising_sequences(order)) - 1).bit_length()


def test_rising_sequences_need_different_cards_and_a_matching_start():
    assert cv.rising_sequences(["b", "c", "a"], start=["c", "a", "b"]) == [["c", "a"], ["b"]]
    with pytest.raises(ValueError, match="more than once"):
        cv.rising_sequences("2 2 3")
    with pytest.raises(ValueError, match="Not in the starting order: 4. Missing: 3"):
        cv.rising_sequences("2 4", start="2 3")


@pytest.mark.parametrize("out, period", [(True, 8), (False, 52)])
def test_faros_restore_a_pack(out, period):
    pack = list(range(52))
    assert [t for t in range(1, period + 1) if cv.faro(pack, t, out=out) == pack] == [period]
