"""Stop a function that runs too long or fills the memory, in the same way on every system.

A patrol thread looks at the running function now and then. Only when it is over a limit does
Python trace its lines, so a slow but right loop is hardly slowed down.
"""

import dis
import gc
import sys
import threading
import time
from functools import cache
from types import FrameType
from typing import Any

import psutil

from helpers.tutor.exercise import Function

SECONDS = 4  # for one input
MEGABYTES = 300
_running: set["Guard"] = set()
_busy = threading.Event()
_has_stopped = threading.Event()


class Stopped(BaseException):
    """Raised inside the function. `except Exception` lets it through."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        # A bare `except:` has thrown this away, and Python stops tracing after an error.
        if self.guard in _running:
            sys.settrace(self.guard.on_call)
            self.guard.trace_lines()


class Guard:
    def __init__(self, home: dict[str, Any], seconds: float | None) -> None:
        self.seconds = seconds or SECONDS
        self.home = home  # the global names of the learner's code
        self.thread = threading.get_ident()
        self.started = time.monotonic(), time.process_time()
        self.memory_at_start = 0
        self.out_of_memory = False
        self.stop_at, self.lines_left = 0.0, int(min(1000, 5000 * self.seconds))
        self.frame: FrameType | None = None  # the learner's function, with its variables
        self.last_lines: dict[FrameType, set[int]] = {}  # what ran just before it was stopped

    def run(self, function: Function, inputs: list[Any]) -> Any:
        _start_patrol()
        tracer_before = sys.gettrace()
        try:
            _running.add(self)
            _busy.set()
            sys.settrace(self.on_call)
            return function(*inputs)
        finally:
            sys.settrace(tracer_before)
            _running.discard(self)

    def on_call(self, frame: FrameType, event: str, value: Any) -> None:
        if self.frame is None and frame.f_globals is self.home:
            self.frame = frame

    def on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        """Watch a few more lines, to see which ones repeat. Then stop the function."""
        next_step = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        if next_step == "POP_EXCEPT":  # let Python forget the error that it has just handled
            return self.on_line
        if event == "line" or (event == "opcode" and "BACKWARD" in next_step):
            if frame in self.last_lines and frame.f_lineno:
                self.last_lines[frame].add(frame.f_lineno)
            self.lines_left -= 1
            if self.lines_left < 0 or time.monotonic() > self.stop_at:
                _has_stopped.set()
                raise Stopped(self)
        return self.on_line

    def frames(self) -> list[FrameType]:
        """The calls that are going on inside `run`, the outermost first."""
        frames: list[FrameType] = []
        frame = sys._current_frames().get(self.thread)
        while frame and frame.f_code is not Guard.run.__code__:
            frames.insert(0, frame)
            frame = frame.f_back
        return [f for f in frames if f.f_globals is not globals()] if frame else []

    def trace_lines(self) -> None:
        for frame in self.frames():
            if frame.f_globals is self.home:
                self.last_lines.setdefault(frame, set())
            frame.f_trace = self.on_line
            frame.f_trace_opcodes = True  # `while True: pass` never starts a new line

    def look(self) -> None:
        now, memory = time.monotonic(), psutil.Process().memory_info().rss
        self.memory_at_start = self.memory_at_start or memory
        if any("importlib._bootstrap" in f.f_code.co_filename for f in self.frames()):
            self.started = now, time.process_time()  # a first import is slow, but no loop
            return
        self.out_of_memory = memory - self.memory_at_start > MEGABYTES * 1e6
        waited, worked = now - self.started[0], time.process_time() - self.started[1]
        # On a busy computer the function gets its turn less often, so it may take longer.
        too_slow = min(waited, worked) > self.seconds or waited > 1.5 * self.seconds + 0.2
        if self.out_of_memory or too_slow:
            self.stop_at = self.stop_at or now + (0.05 if self.out_of_memory else 0.5)
            self.trace_lines()

    def loop(self) -> tuple[FrameType, int] | None:
        """The first of the repeating lines, in the outermost function that was still moving."""
        return next(((f, min(lines)) for f, lines in self.last_lines.items() if lines), None)


def free_memory() -> None:
    """Python would keep what a stopped loop has built up until some later garbage collection."""
    if _has_stopped.is_set():
        _has_stopped.clear()
        gc.collect()


@cache
def _start_patrol() -> None:
    def patrol() -> None:
        while _busy.wait():
            _busy.clear()
            while _running:
                time.sleep(0.01)
                for guard in list(_running):
                    guard.look()

    threading.Thread(target=patrol, daemon=True).start()
