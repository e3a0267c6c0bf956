"""These need only pytest and lazy_loader, so that they are easily run on every Python."""

import itertools
import sys

import pytest

from cardviz.tracing import guard


def function_from(source, path="<cell>"):
    names = {}
    exec(compile(source, path, "exec"), names)
    return names["f"]


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while 1: continue",
        "while deck: pass",
        "while True: deck",
        "for card in deck: deck.append(card)",
        "return [0 for _ in iter(int, 1)]",
        "return list(itertools.cycle(deck))",
        "return set(arrangements(deck * 30))",
        "from itertools import product; return max(product(range(9), repeat=30))",
        "while True:\n  try:\n   while True: pass\n  except: pass",
        "while True:\n  try:\n   while deck: deck.sort()\n  except BaseException: pass",
        "def g():\n  while True: pass\n  yield\n return g()",
    ],
)
@pytest.mark.parametrize("notice", [(), ("sorted",)])
def test_a_runaway_is_stopped(body, notice):
    imports = "import itertools\nfrom itertools import permutations as arrangements\n"
    function = function_from(f"{imports}def f(deck):\n {body}")
    before = sys.gettrace(), sys.getprofile(), itertools.product, dict(function.__globals__)
    outcome = guard.attempt(function, ([1],), budget=5000, notice=notice)
    assert outcome.stopped == "it was still running after 5,000 steps"
    assert (sys.gettrace(), sys.getprofile(), itertools.product, function.__globals__) == before


@pytest.mark.parametrize(
    "path, is_followed",
    [
        ("/home/ada/.local/lib/python3.12/site-packages/helper.py", False),
        ("/usr/lib/python3/dist-packages/helper.py", False),
        ("/home/ada/cardviz-lessons/helper.py", True),
    ],
)
def test_an_installed_library_is_not_the_learners_code(path, is_followed):
    helper = function_from("def f():\n return 1", path)
    seen = set()
    guard.attempt(lambda: helper(), (), lambda frame, *_: seen.add(frame.f_code.co_filename))
    assert (path in seen) == is_followed


@pytest.mark.parametrize(
    "body, called",
    [
        ("return sorted(deck)", {"sorted"}),
        ("return list(reversed(deck))", {"reversed"}),
        ("return list(itertools.permutations(deck))", {"permutations"}),
        ("from itertools import permutations; return permutations(deck)", {"permutations"}),
        ("return statistics.median(deck)", {"median"}),
        ("median = lambda: 1; return median()", set()),
        ("return deck or sorted(deck)", set()),
    ],
)
def test_the_calls_that_are_noticed_are_the_learners_own_to_a_library(body, called):
    function = function_from(f"import itertools, statistics\ndef f(deck):\n {body}")
    notice = ("sorted", "reversed", "permutations", "median")
    assert guard.attempt(function, ([2, 1],), notice=notice).called == called
