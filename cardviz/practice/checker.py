"""Try a learner's function on ever larger inputs, and explain the first that it gets wrong."""

import dis
import inspect
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cardviz.cards.words import brief, plural
from cardviz.practice import answers
from cardviz.practice.exercises import Exercise, find
from cardviz.practice.mistakes import MISTAKES
from cardviz.practice.verdict import Verdict
from cardviz.tracing import guard, watch
from cardviz.views.player import Player

# A right answer by brute force is still right: once calls cost this much, go no larger.
_SLOW_LINES, _SLOW_SECONDS, _ALL_SECONDS = 150_000, 0.15, 3
_PROBES = 40
_EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
_ADVICE = {
    IndexError: "A list was empty, or an index went past its end.",
    RecursionError: "It calls itself for ever. Does each call get closer to a base case?",
    SystemExit: "It exits the program. Use `return` to hand the answer back.",
    NameError: "Is the name spelt right, and has the cell that defines or imports it been run?",
    AttributeError: "Is it the type you think? `rotate` and `popleft` need a `deque(deck)`.",
    KeyError: "A dict hasn't that key. `d.get(key, 0)` gives 0 for a missing one.",
}


@dataclass
class _Trial:
    args: tuple[Any, ...]
    outcome: guard.Outcome
    expected: Any
    given: Any = None  # None if there is no readable answer
    fault: str = ""


def check(function: Callable[..., Any], exercise: str | None = None) -> Verdict:
    """Check an exercise, named after the function by default. This is no sandbox.

    >>> def merge(left, right):
    ...     return left + right
    >>> verdict = check(merge)
    >>> verdict.passed, verdict.failing_input
    (False, ([2], [1]))
    """
    if not callable(function):
        raise TypeError("Give the function itself, with no brackets or quotes: cv.check(riffles).")
    task = find(function if exercise is None else exercise)
    name = task.solve.__name__
    if _is_blank(function):
        return Verdict(False, None, "", name)
    count, failure, slow = _climb(function, task, list)
    if failure and isinstance(failure.outcome.error, TypeError | AttributeError):
        # Code written for tuples or strings is as good as code written for lists.
        for form in (tuple, _as_text) if task.kind is answers.OUTCOMES else (tuple,):
            further = _climb(function, task, form)
            if further[0] > count:
                count, failure, slow = further
    if failure is None:
        words = f"It is right on all {count:,} inputs tried."
        return Verdict(
            True, None, words + " It gets slow there, so larger ones weren't tried." * slow, name
        )
    if isinstance(failure.outcome.error, NotImplementedError):
        return Verdict(False, None, "", name)

    words = _misconception(function, task, failure, count) or failure.fault
    if count > 20 and words == failure.fault:
        words += f" It was right on the {count:,} inputs before this one."
    seconds = 0.4 if failure.outcome.stopped else 1.5
    replay = Player(watch.watch(function, failure.args, seconds=seconds)[0]).at(-1)
    return Verdict(False, failure.args, words, name, failure.expected, failure.given, replay)


def _is_blank(function: Callable[..., Any]) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and all(
        step.opname in _EMPTY_BODY and ("CONST" not in step.opname or step.argval in (None, ...))
        for step in dis.get_instructions(code)
    )


def _as_text(cards: list[int]) -> str:
    return "".join(str(card % 10) for card in cards)


def _climb(
    function: Callable[..., Any], task: Exercise, form: Callable[[list[int]], Any]
) -> tuple[int, _Trial | None, bool]:
    """How many inputs passed, the one that didn't, and whether larger ones were left untried."""
    began, count = time.perf_counter(), 0
    for args in task.inputs():
        before = time.perf_counter()
        trial = _try(function, task, tuple(form(a) if isinstance(a, list) else a for a in args))
        if trial.fault:
            return count, trial, False
        count, now = count + 1, time.perf_counter()
        costly = trial.outcome.lines > _SLOW_LINES or now - before > _SLOW_SECONDS
        # The first calls may be slow only because they import something.
        if (costly and count > 5) or now - began > _ALL_SECONDS:
            return count, None, any(True for _ in islice(task.inputs(), count, None))
    return count, None, False


def _listed(args: tuple[Any, ...]) -> Iterator[Any]:
    return (list(map(int, a)) if isinstance(a, list | tuple | str) else a for a in args)


def _try(function: Callable[..., Any], task: Exercise, args: tuple[Any, ...]) -> _Trial:
    outcome = guard.attempt(function, args, read=task.kind.read)
    trial = _Trial(args, outcome, task.kind.read(task.solve(*_listed(args))))
    if outcome.stopped:
        trial.fault = f"It was stopped, because {outcome.stopped}. "
        trial.fault += "Does every loop and recursive call get closer to its end?"
    elif isinstance(outcome.error, answers.WrongShape):
        trial.fault = _shape_fault(task, outcome)
    elif outcome.error:
        trial.fault = _error_fault(task, outcome)
    else:
        trial.given = outcome.answer
        trial.fault = task.kind.fault(tuple(_listed(args)), trial.expected, trial.given)
        if outcome.args != args:
            start = "It changed" if trial.fault else "The answer is right, but it changed"
            trial.fault = f"{start} its input, which the caller still needs. "
            trial.fault += "Work on a copy, made with `list(...)`."
    return trial


def _shape_fault(task: Exercise, outcome: guard.Outcome) -> str:
    if outcome.value is None and outcome.printed:
        return "It prints, but returns nothing. Printing shows a person; `return` hands it back."
    if outcome.value is None:
        return (
            "It returns None. Does it reach a `return` on every path, even when a loop runs no "
            "times? Methods such as `append` and `sort` also return None."
        )
    if type(outcome.value) is list and any(map(inspect.isgenerator, outcome.value)):
        return "It yields a whole generator as one result. Use `yield from` to pass its items on."
    return f"It should return {task.kind.wanted}, but returned {brief(outcome.value)}."


def _error_fault(task: Exercise, outcome: guard.Outcome) -> str:
    assert outcome.error is not None
    if isinstance(outcome.error, TypeError) and not outcome.fault:
        names = list(inspect.signature(task.solve).parameters)
        return f"It should take {plural(len(names), 'argument')}: `({', '.join(names)})`."
    advice = next((words for kind, words in _ADVICE.items() if isinstance(outcome.error, kind)), "")
    if "NoneType" in (error := guard.describe(outcome.error)):
        advice = "Something returned None: a missing `return`, or a method such as `append`."
    return f"It raised `{error}`. {advice}".strip()


def _shares_a_list(outcome: guard.Outcome) -> bool:
    results = outcome.value if type(outcome.value) is list else []
    lists = [id(r) for r in results if type(r) is list and id(r) not in map(id, outcome.args)]
    return len(set(lists)) < len(lists)


def _misconception(function: Callable[..., Any], task: Exercise, failure: _Trial, at: int) -> str:
    """Name a mistake only if it explains this answer and those to the next few inputs too."""
    returned_none = failure.outcome.value is None and not failure.outcome.fault
    if failure.outcome.stopped or (failure.given is None and not returned_none):
        return ""
    trials, deadline = [failure], time.perf_counter() + 0.5
    for args in islice(task.inputs(), at + 1, at + _PROBES):
        if time.perf_counter() > deadline or trials[-1].outcome.lines > _SLOW_LINES // 50:
            break
        pairs = zip(failure.args, args)
        trials.append(
            _try(function, task, tuple(tuple(b) if type(a) is tuple else b for a, b in pairs))
        )
    if returned_none:  # the smallest input may never have reached the `print`
        return next((t.fault for t in trials if t.outcome.printed and t.outcome.value is None), "")
    if any(t.fault and _shares_a_list(t.outcome) for t in trials):
        return (
            "The results share one list, so changing it for the next result changed the earlier "
            "ones too. Keep a copy of each: `list(merged)`."
        )
    if failure.outcome.args != failure.args:
        return ""
    if _try(function, task, failure.args).given != failure.given:
        return (
            "It answers differently when asked again, so something is left over between calls: "
            "a shared list outside the function, or a default such as `results=[]`."
        )
    answered = [(tuple(_listed(t.args)), t.given) for t in trials if t.given is not None]
    same = answers.CARDS if task.kind is answers.SUBSEQUENCE else task.kind
    for mistake, words in MISTAKES[task.solve.__name__]:
        if not any(same.fault(args, same.read(mistake(*args)), given) for args, given in answered):
            return words
    return ""
