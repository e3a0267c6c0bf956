import inspect
import itertools
import pydoc

import pytest

import cardviz as cv
from cardviz.topics.riffle import plain

TAUGHT = [
    *("patience_sort", "quicksort", "mergesort", "insertion_sort", "selection_sort"),
    *("arrange_trick", "perform_trick", "deal_piles", "longest_increasing", "faro"),
    *("divisions", "interleavings", "riffles", "rising_sequences", "fewest_riffles"),
]


@pytest.mark.parametrize("name", TAUGHT)
def test_the_source_is_the_plain_algorithm_and_the_help_is_public(name):
    function = getattr(cv, name)
    assert inspect.getsource(function).startswith(f"def {name}(")
    assert inspect.unwrap(function).__module__.endswith(".plain")
    assert f"{name}(" in pydoc.render_doc(function).partition(">>>")[2]


def test_the_signature_is_the_public_one():
    assert list(inspect.signature(cv.riffles).parameters) == ["deck", "rounds"]


@pytest.mark.parametrize("out", [True, False])
def test_any_number_of_faros_is_answered(out):
    for size, times in itertools.product(range(12), range(12)):
        assert cv.faro(range(size), times, out=out) == plain.faro(range(size), times, out)
    period = 8 if out else 52
    assert cv.faro(range(52), period * 10**9 + 3, out=out) == plain.faro(range(52), 3, out)


@pytest.mark.parametrize(
    "function, args",
    [
        (cv.count_ways, (52, 10**8)),
        (cv.count_ways, (10**12,)),
        (cv.divisions, (range(30_000),)),
        (cv.patience_sort, (itertools.count(),)),
        (cv.perform_trick, (range(10**30),)),
        (cv.riffles, ("234", 10**9)),
        (cv.interleavings, (range(10**5), range(10**5))),
        (cv.selection_sort, (range(10**5),)),
        (cv.insertion_sort, (range(10**5, 0, -1),)),
        (cv.order_chance, (range(10**5), 40)),
        (cv.count_occurrences, (range(10**5), 40)),
        (cv.count_piles, ([range(10**10)],)),
    ],
)
def test_what_would_never_finish_is_refused(function, args):
    with pytest.raises(ValueError, match="at most"):
        function(*args)


def test_a_long_sorted_deck_is_still_easy_for_insertion_sort():
    assert cv.count_comparisons(cv.insertion_sort, range(30_000)) == 29_999


def test_one_line_is_singular():
    assert "found 1 line." in str(cv.compare_shuffles("A2", 2))
