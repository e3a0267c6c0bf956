"""Run a learner's function so that its mistakes come back as an `Outcome`. Not a sandbox."""

import contextlib
import copy
import inspect
import io
import itertools
import os
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from cardviz.tracing.recorder import Halt, Observer, Recorder

BUDGET = 1_000_000
MAX_YIELDS = 100_000
_MAX_PRINTED = 2000
_PACKAGE = Path(__file__).parents[1]
_PYTHONS_AND_OURS = (os.path.dirname(inspect.__file__) + os.sep, f"{_PACKAGE}{os.sep}", "<frozen")
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_VAST_ITERATORS = ("permutations", "combinations", "product", "count", "cycle")


@dataclass
class Outcome:
    args: tuple[Any, ...]  # the function's own copies, as it left them
    value: Any = None  # a generator's items, as a list
    answer: Any = None  # the value, as `read` made sense of it
    error: BaseException | None = None
    stopped: str = ""
    printed: str = ""
    work: int = 0
    fault: list[tuple[FrameType, int]] = field(default_factory=list)  # outermost first
    called: set[str] = field(default_factory=set)  # those of the names to `notice`


class _Capture(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MAX_PRINTED - self.tell())])
        return len(text)


def innermost(function: Any) -> Any:
    """The plain function inside decorators, partials, bound methods and callable objects."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return innermost(function.func)
    if inspect.ismethod(function):
        return innermost(function.__func__)
    if callable(function) and inspect.isfunction(type(function).__call__):
        return innermost(type(function).__call__)
    return function


def namespace(function: Any) -> dict[str, Any]:
    return getattr(innermost(function), "__globals__", {})


@lru_cache(maxsize=1024)
def _is_library(path: str) -> bool:
    installed = not _INSTALL_FOLDERS.isdisjoint(Path(path).parts)
    return installed or path.startswith(_PYTHONS_AND_OURS)


def learners_code(function: Callable[..., Any]) -> Callable[[FrameType], bool]:
    """Tells the frames of a function and its helpers from those of libraries."""
    home = namespace(function)
    ours = str(home.get("__name__")).startswith("cardviz.topics.")

    def follows(frame: FrameType) -> bool:
        if frame.f_globals is home:
            return True
        path = frame.f_code.co_filename
        if ours and path.startswith(str(_PACKAGE)):
            return os.path.basename(path) == "plain.py"
        return not _is_library(path) and path != "<string>"

    return follows


@contextlib.contextmanager
def rebound(names: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Give some global names other values for a while."""
    before = {name: names[name] for name in values if name in names}
    names.update(values)
    try:
        yield
    finally:
        for name in values.keys() - before.keys():
            names.pop(name, None)
        names.update(before)


def _no_input(*_: object) -> str:
    raise RuntimeError("input() can't be used here: the cards come in as arguments")


def _own_variables(*owner: Any) -> Any:
    """Before Python 3.13, `locals()` is a dict that changes whenever a tracer looks at it."""
    return vars(*owner) if owner else dict(sys._getframe(1).f_locals)


def _metered(kind: Any) -> type:
    """`set(permutations(deck))` is one line, so let each item that it takes count as a step."""
    body = {"__next__": lambda self: kind.__next__(self), "__module__": kind.__module__}
    return type(kind.__name__, (kind,), body)


_METERED = {name: _metered(getattr(itertools, name)) for name in _VAST_ITERATORS}
_METERED_BY_ID = {id(kind.__base__): kind for kind in _METERED.values()}


def _stand_ins(names: dict[str, Any]) -> dict[str, Any]:
    """In a notebook, `exit()` would shut the kernel down, and `input()` would wait for ever."""
    harmless = {"exit": sys.exit, "quit": sys.exit, "input": _no_input}
    return {
        name: stand_in
        for name, stand_in in (harmless | dict.fromkeys(("locals", "vars"), _own_variables)).items()
        if name not in names or "ExitAutocall" in type(names[name]).__name__
    } | {name: _METERED_BY_ID[id(v)] for name, v in names.items() if id(v) in _METERED_BY_ID}


def _classes_named(frame: FrameType) -> Iterator[str]:
    names, home = frame.f_code.co_names, frame.f_globals.get("__name__")
    values = {name: frame.f_globals.get(name, frame.f_builtins.get(name)) for name in names}
    modules = [*filter(inspect.ismodule, values.values()), *map(sys.modules.get, names)]
    for scope in (values, *map(vars, filter(None, modules))):
        for name in names:
            if inspect.isclass(kind := scope.get(name)) and kind.__module__ != home:
                yield kind.__name__


@contextlib.contextmanager
def _noticing(wanted: Collection[str], called: set[str]) -> Iterator[None]:
    """Note the library functions of these names that the learner's own code calls."""
    read: set[CodeType] = set()

    def is_learners(frame: FrameType | None) -> bool:
        path = frame.f_code.co_filename if frame else __file__
        return path == __file__ or not _is_library(path)

    def profile(frame: FrameType, event: str, arg: Any) -> None:
        if event == "c_call":
            if arg.__name__ in wanted and not _is_library(frame.f_code.co_filename):
                called.add(arg.__name__)
        elif event == "call":
            code = frame.f_code
            if _is_library(code.co_filename):
                if code.co_name in wanted and is_learners(frame.f_back):
                    called.add(code.co_name)
            elif code not in read:
                # Python reports no call of a class, such as `reversed`, so naming one counts.
                read.add(code)
                called.update(name for name in _classes_named(frame) if name in wanted)

    previous = sys.getprofile()
    sys.setprofile(profile)
    try:
        yield
    finally:
        sys.setprofile(previous if callable(previous) else None)


def attempt(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    observe: Observer | None = None,
    read: Callable[[Any], Any] | None = None,
    *,
    budget: float = BUDGET,
    notice: Collection[str] = (),
) -> Outcome:
    """Call `function` on copies of `args` for up to `budget` steps, running a generator to its end.

    `read` runs under the same guard, because the value may hold more of the learner's generators.
    """
    guard = Recorder(learners_code(function), observe, budget=budget)
    outcome = Outcome(copy.deepcopy(args))

    def call() -> None:
        outcome.value = value = function(*outcome.args)
        if isinstance(value, Iterator):
            outcome.value = []
            for item in value:
                outcome.value.append(item)
                if len(outcome.value) > MAX_YIELDS:
                    outcome.stopped = f"it was still yielding after {MAX_YIELDS:,} values"
                    return
        if read:
            outcome.answer = read(outcome.value)

    names = namespace(function)
    noticing = _noticing(notice, outcome.called) if notice else contextlib.nullcontext()
    with contextlib.redirect_stdout(_Capture()) as printed, rebound(names, _stand_ins(names)):
        try:
            with rebound(vars(itertools), _METERED), noticing:
                guard.run(call)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.error = None if isinstance(error, Halt) else error
            frames = traceback.walk_tb(error.__traceback__)
            outcome.fault = [(frame, line) for frame, line in frames if guard.follows(frame)]
    outcome.stopped, outcome.work = outcome.stopped or guard.stopped, guard.work
    outcome.printed = printed.getvalue()
    return outcome


def describe(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()[:300]
