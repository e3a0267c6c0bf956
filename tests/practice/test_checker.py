import sys
from collections import deque
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import cardviz as cv
from cardviz.classroom import notebooks
from cardviz.practice.exercise import all_exercises
from tests.practice.wrong_solutions import WRONG

EXERCISES = all_exercises()


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_as_shown_passes(name):
    namespace = {}
    exec(cv.solution(name), namespace)
    verdict = cv.check(namespace[name])
    assert verdict.passed and verdict.failing_input is None


@pytest.mark.parametrize("name, says, function", WRONG, ids=[f"{w[0]}: {w[1]}" for w in WRONG])
def test_a_wrong_solution_is_told_why(name, says, function):
    tracer = sys.gettrace()
    verdict = cv.check(function, name)
    assert not verdict.passed and says in verdict.message
    assert "cardviz-player" in verdict._repr_html_() and sys.gettrace() is tracer


def test_every_known_mistake_has_a_wrong_solution():
    messages = {words for task in EXERCISES.values() for _, words in task.mistakes}
    assert [m for m in messages if not any(says in m for _, says, _ in WRONG)] == []


def tuples_only(left, right):
    if not left or not right:
        return [left + right]
    return [(left[0],) + rest for rest in tuples_only(left[1:], right)] + [
        (right[0],) + rest for rest in tuples_only(left, right[1:])
    ]


def strings_only(left, right):
    if not left or not right:
        return [left + right]
    return [left[0] + rest for rest in strings_only(left[1:], right)] + [
        right[0] + rest for rest in strings_only(left, right[1:])
    ]


def last_longest_by_brute_force(deck):
    parts = (part for n in range(len(deck) + 1) for part in combinations(deck, n))
    return [part for part in parts if all(a < b for a, b in pairwise(part))][-1]


@pytest.mark.parametrize(
    "name, function",
    [
        ("interleavings", tuples_only),
        ("interleavings", strings_only),
        ("interleavings", lambda a, b: set(cv.interleavings(a, b))),
        ("riffles", lambda deck: (deque(o) for o in reversed(list(cv.riffles(deck))))),
        ("arrange_trick", lambda n: np.array(cv.arrange_trick(n))),
        ("deal_piles", lambda deck: map(iter, cv.deal_piles(deck))),
        ("longest_increasing", last_longest_by_brute_force),
        *((name, getattr(cv, name)) for name in EXERCISES if name in cv.__all__),
        ("count_rising", lambda order: len(cv.rising_sequences(order))),
        ("riffles_needed", lambda order: len(cv.fewest_riffles(order))),
        ("eulerian", lambda k, s: cv.orders_by_sequences(k)[s]),
        (
            "missing_orders",
            lambda k: set(permutations(range(1, k + 1))) - set(cv.riffles(range(1, k + 1))),
        ),
        ("last_card", lambda n, under: cv.perform_trick(range(1, n + 1), lambda _: under)[-1]),
        ("is_interleaving", lambda a, b, order: tuple(order) in cv.interleavings(a, b)),
        (
            "mean_piles_after_riffle",
            lambda k: float(sum(p * c for p, c in cv.pile_odds(k, 1).items())),
        ),
    ],
)
def test_right_answers_of_every_style_pass(name, function):
    assert cv.check(function, name).passed


def test_the_failure_is_a_smallest_and_is_replayed():
    def arrange_trick(n):
        deck = cv.arrange_trick(n)
        return deck if n < 17 else deck[::-1]

    verdict = cv.check(arrange_trick)
    assert verdict.failing_input == (17,) and verdict.replay.result == arrange_trick(17)
    assert "first difference" in verdict._repr_html_()


def test_an_exercise_not_attempted_is_calm():
    def riffles(deck): ...

    def merge(left, right):
        """Only a docstring."""

    def divisions(deck):
        raise NotImplementedError

    for verdict in map(cv.check, (riffles, merge, divisions)):
        assert (verdict.passed, verdict.failing_input) == (False, None)
        assert "not attempted yet" in repr(verdict)


def test_ctrl_c_gets_through():
    def riffles(deck):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cv.check(riffles)


def test_a_misspelt_exercise():
    with pytest.raises(ValueError, match="Did you mean 'riffles'"):
        cv.check(len, "rifles")


def test_hints_come_one_at_a_time():
    hints = [cv.hint("arrange_trick") for _ in range(3)]
    assert [hint[:11] for hint in hints] == ["Hint 1 of 3", "Hint 2 of 3", "Hint 3 of 3"]
    assert "cv.solution" in hints[-1]


def test_a_learners_text_stays_text():
    def riffles(deck):
        raise ValueError("<img src=x>")

    assert "<img src=x" not in cv.check(riffles)._repr_html_()


def test_a_real_kernel_outlives_exit(tmp_path):
    attempt = "import cardviz as cv\ndef riffles(deck):\n    exit()\ncv.check(riffles)"
    cells = map(new_code_cell, [attempt, "import time; time.sleep(1)", "type(exit).__name__"])
    notebook = new_notebook(cells=list(cells))
    notebooks.run(notebook, tmp_path / "mine.ipynb")
    first, _, last = notebook.cells
    assert "exits the program" in first.outputs[0].data["text/plain"]
    assert "ExitAutocall" in last.outputs[0].data["text/plain"]
