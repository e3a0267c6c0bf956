import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardviz as cv
from cardviz.topics.trick import fast as fast_trick
from cardviz.topics.trick import plain
from cardviz.topics.trick.panels import RULES
from tests.baselines import trick_by_rotating


@pytest.mark.parametrize(
    "rule, stack",
    [
        ("one more each turn", "2 1 4 3"),
        ("one more each turn", "4 1 13 11 2 10 6 7 3 5 12 9 8"),
        ("under, down", "3 1 5 2 4"),
        ("down, under", "1 5 2 4 3"),
        ("spell the rank", "3 8 7 1 12 6 4 2 11 13 10 9 5"),
    ],
)
def test_known_stacks(rule, stack):
    cards = list(cv.parse_deck(stack))
    assert cv.arrange_trick(len(cards), RULES[rule]) == cards


@given(st.lists(st.integers(0, 70), max_size=60))
def test_performing_undoes_arranging_and_fast_equals_plain(counts):
    n, rule = len(counts), lambda turn: counts[turn - 1]
    stack = cv.arrange_trick(n, rule)
    assert stack == plain.arrange_trick(n, rule)
    assert cv.perform_trick(stack, rule) == plain.perform_trick(stack, rule) == [*range(1, n + 1)]


@pytest.mark.parametrize("n", [1, 2, 127, 128, 129, 256, 257, 1000, 30_000, 33_333])
def test_the_vectorised_decoder_equals_rotating(n):
    assert fast_trick._decode(fast_trick.stops(range(1, n + 1), n)) == trick_by_rotating(n)


@pytest.mark.parametrize(
    "args, says",
    [
        ((-1,), "at least"),
        ((2.5,), "whole"),
        ((10**7 + 1,), "10,000,000"),
        ((3, 1), "function"),
        ((3, lambda turn: -1), r"moves\(1\)"),
    ],
)
def test_bad_arguments(args, says):
    with pytest.raises((ValueError, TypeError), match=says):
        cv.arrange_trick(*args)
