"""Run a learner's function so that its mistakes come back as an `Outcome`. Not a sandbox."""

import contextlib
import copy
import inspect
import io
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from cardviz.tracing.recorder import Halt, Recorder

SECONDS = 2
MAX_YIELDS = 100_000
_MAX_PRINTED = 2000
_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    f"{_PACKAGE}{Path('/')}",
    "<frozen",
)
_OUR_ALGORITHMS = str(_PACKAGE / "topics")


@dataclass
class Outcome:
    args: tuple[Any, ...]  # the function's own copies, as it left them
    value: Any = None  # a generator's items, as a list
    answer: Any = None  # the value, as `read` made sense of it
    error: BaseException | None = None
    stopped: str = ""
    printed: str = ""
    lines: int = 0
    fault: list[tuple[FrameType, int]] = field(default_factory=list)  # outermost first


class _Capture(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MAX_PRINTED - self.tell())])
        return len(text)


def learners_code(function: Callable[..., Any]) -> Callable[[FrameType], bool]:
    """Tells the frames of a function and its helpers from those of libraries."""
    home = getattr(inspect.unwrap(function), "__globals__", None)
    ours = str(getattr(function, "__module__", "")).startswith("cardviz.")

    def follows(frame: FrameType) -> bool:
        path = frame.f_code.co_filename
        if frame.f_globals is home or (ours and path.startswith(_OUR_ALGORITHMS)):
            return True
        return not path.startswith(_LIBRARIES) and path != "<string>"

    return follows


def _no_input(*_: object) -> str:
    raise RuntimeError("input() can't be used here: the cards come in as arguments")


@contextlib.contextmanager
def _harmless_builtins(function: Callable[..., Any]) -> Iterator[None]:
    """In a notebook, `exit()` would shut the kernel down, and `input()` would wait for ever."""
    names = getattr(inspect.unwrap(function), "__globals__", {})
    stand_ins = {
        name: stand_in
        for name, stand_in in (("exit", sys.exit), ("quit", sys.exit), ("input", _no_input))
        if name not in names or "ExitAutocall" in type(names[name]).__name__
    }
    before = {name: names[name] for name in stand_ins if name in names}
    names.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            names.pop(name, None)
        names.update(before)


def attempt(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    observe: Callable[[FrameType, str, int | None, Any], None] | None = None,
    on_yield: Callable[[Any], None] | None = None,
    read: Callable[[Any], Any] | None = None,
    seconds: float = SECONDS,
) -> Outcome:
    """Call `function` on copies of `args`, and run a generator to its end.

    `read` runs under the same guard, because the value may hold more of the learner's generators.
    """
    guard = Recorder(learners_code(function), observe, seconds=seconds)
    outcome = Outcome(copy.deepcopy(args))

    def call() -> None:
        outcome.value = value = function(*outcome.args)
        if isinstance(value, Iterator):
            outcome.value = []
            for item in value:
                outcome.value.append(item)
                if on_yield:
                    on_yield(item)
                if len(outcome.value) > MAX_YIELDS:
                    outcome.stopped = f"it was still yielding after {MAX_YIELDS:,} values"
                    return
        if read:
            outcome.answer = read(outcome.value)

    with contextlib.redirect_stdout(_Capture()) as printed, _harmless_builtins(function):
        try:
            guard.run(call)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.error = None if isinstance(error, Halt) else error
            frames = traceback.walk_tb(error.__traceback__)
            outcome.fault = [(frame, line) for frame, line in frames if guard.follows(frame)]
    outcome.stopped, outcome.lines = outcome.stopped or guard.stopped, guard.lines
    outcome.printed = printed.getvalue()
    return outcome


def describe(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()[:300]
