"""Narrate a plain algorithm: say what to show after the lines that matter, then run it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from types import FrameType, SimpleNamespace
from typing import Any

from cardviz.tracing.comparisons import Tally, unwrap
from cardviz.tracing.recorder import Recorder
from cardviz.tracing.source import Listing, plain_source
from cardviz.tracing.step import MAX_STEPS, Step, Trace

Variables = SimpleNamespace
Narrator = Callable[[Variables], Step | None]


class Story:
    """The first function is run; the rest are helpers that belong in the listing."""

    def __init__(self, title: str, *functions: Callable[..., Any], tree_title: str = "") -> None:
        self._title, self._tree_title, self._main = title, tree_title, functions[0]
        self._codes = [function.__code__ for function in functions]
        self._listing = Listing(plain=True)
        self._narrators: dict[tuple[int, int | None], Narrator] = {}
        for code in self._codes:
            self._listing.add(code)

    def after(self, *fragments: str) -> Callable[[Narrator], Narrator]:
        """Call the narrator, with the running variables, after each line holding a fragment."""

        def register(narrator: Narrator) -> Narrator:
            for fragment in fragments:
                lines = [
                    (id(code), number)
                    for code in self._codes
                    for number, line in enumerate(plain_source(code), code.co_firstlineno)
                    if fragment in line
                ]
                if len(lines) != 1:
                    raise LookupError(f"{fragment!r} is on {len(lines)} lines, not on one.")
                self._narrators[lines[0]] = narrator
            return narrator

        return register

    def tell(self, opening: Step, *args: Any, tally: Tally | None = None) -> Trace:
        """Run on `args`. Cards wrapped by a `tally` add counters of comparisons and moves."""
        steps: list[Step] = []
        moves = 0

        def keep(step: Step, line: int | None) -> None:
            nonlocal moves
            if len(steps) == MAX_STEPS:
                raise ValueError(f"A player holds at most {MAX_STEPS:,} steps. Try fewer cards.")
            changes: dict[str, Any] = {}
            if tally:
                moves += bool(step.moved)
                changes = {
                    "piles": {k: type(v)(map(unwrap, v)) for k, v in step.piles.items()},
                    "moved": tuple(map(unwrap, step.moved)),
                    "counters": {**step.counters, "comparisons": tally.count, "moves": moves},
                }
            steps.append(replace(step, line=line, **changes))

        def observe(frame: FrameType, event: str, line: int | None, _: Any) -> None:
            narrator = self._narrators.get((id(frame.f_code), line))
            if event == "exception":
                return
            if line and narrator and (step := narrator(Variables(**frame.f_locals))):
                keep(step, self._listing.number(frame.f_code, line))

        def call() -> Any:
            result = self._main(*args)
            return list(result) if isinstance(result, Iterator) else result

        keep(opening, 1)
        followed = {id(code) for code in self._codes}
        result = Recorder(lambda frame: id(frame.f_code) in followed, observe).run(call)
        listing = tuple(self._listing.lines)
        return Trace(self._title, tuple(steps), listing, _unwrapped(result), self._tree_title)


def _unwrapped(result: Any) -> Any:
    return [_unwrapped(item) for item in result] if type(result) is list else unwrap(result)
