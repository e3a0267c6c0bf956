"""Run a function under `sys.settrace`, report each line it finishes, and stop a runaway."""

import sys
import time
from collections import deque
from collections.abc import Callable
from math import inf
from types import FrameType
from typing import Any

MAX_ITEMS = 1_000_000
_GROWABLE = (list, tuple, deque, str)


class Halt(BaseException):
    """Stops runaway code. It is no `Exception`, so that `except Exception` lets it through."""

    def __init__(self, recorder: "Recorder") -> None:
        self.recorder = recorder

    def __del__(self) -> None:
        # Python drops a tracer that raises. If a bare `except:` swallowed us, put it back.
        self.recorder.resume(sys._getframe().f_back)


class Recorder:
    """Calls `observe(frame, event, line, arg)` in the frames that it `follows`.

    `event` and `arg` are `sys.settrace`'s, and `line` is the line just finished, if one was.
    """

    def __init__(
        self,
        follows: Callable[[FrameType], bool],
        observe: Callable[[FrameType, str, int | None, Any], None] | None = None,
        *,
        seconds: float = inf,
    ) -> None:
        self.follows, self.observe = follows, observe
        self.seconds = seconds
        self.lines = 0
        self.stopped = ""  # why the run was cut short
        self._base: FrameType | None = None

    def run(self, call: Callable[[], Any]) -> Any:
        previous = sys.gettrace()
        self._deadline = time.perf_counter() + self.seconds
        self._base = sys._getframe()
        sys.settrace(self._enter)
        try:
            return call()
        finally:
            self._base = None
            sys.settrace(previous)

    def resume(self, frame: FrameType | None) -> None:
        if self._base is None:
            return
        while frame is not None and frame is not self._base:
            if self.follows(frame):
                frame.f_trace = self._line_tracer()
            frame = frame.f_back
        sys.settrace(self._enter)

    def _check(self) -> None:
        if not self.stopped and time.perf_counter() > self._deadline:
            self.stopped = f"it was still running after {self.seconds:g} seconds"
        if self.stopped:
            raise Halt(self)

    def _enter(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_name != "__del__":
            self._check()
        if not self.follows(frame):
            return None
        if self.observe and not self.stopped:
            self.observe(frame, event, None, None)
        return self._line_tracer()

    def _line_tracer(self) -> Any:
        running: int | None = None

        def trace(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal running
            if self.observe and not self.stopped:
                self.observe(frame, event, running, arg)
            running = frame.f_lineno if event == "line" else None
            if event == "line" and self.seconds < inf:
                self.lines += 1
                # A list that doubles in a loop would fill the memory long before the deadline.
                if self.lines % 5 == 0:
                    for name, value in frame.f_locals.items():
                        if type(value) in _GROWABLE and len(value) > MAX_ITEMS:
                            self.stopped = f"`{name}` grew past {MAX_ITEMS:,} items"
                self._check()
            return trace

        return trace
