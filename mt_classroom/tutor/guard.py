"""Stop a function that runs too long or fills the memory, in the same way on every system.

Python calls `Guard.on_step` at each call, and at each line of the learner's code.
"""

import dis
import math
import sys
import time
import traceback
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import psutil

from mt_classroom.tutor.exercise import Function

SECONDS = 4  # for one input
MEGABYTES = 300
POP_EXCEPT = dis.opmap["POP_EXCEPT"]


class Stopped(BaseException):
    """Raised inside the function. `except Exception` lets it through."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        # A bare `except:` has thrown this away, and Python stops tracing after an error.
        if self.guard.is_running:
            sys.settrace(self.guard.on_step)
            for frame, _ in traceback.walk_stack(sys._getframe()):
                if frame.f_code is Guard.run.__code__:
                    break
                if frame.f_globals is self.guard.home:
                    frame.f_trace = self.guard.on_step


@lru_cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """`while True: pass` never starts a new line."""
    return any(s.opcode in dis.hasjrel and s.argval == s.offset for s in dis.get_instructions(code))


class Guard:
    def __init__(self, home: dict[str, Any], seconds: float, most_steps: float) -> None:
        self.home = home  # the global names of the learner's code
        self.seconds, self.steps, self.most_steps = seconds, 0, most_steps
        self.started = time.process_time(), time.monotonic()
        self.next_look = time.monotonic() + 0.01
        self.memory_at_start = 0
        self.is_running = self.is_over_limit = self.out_of_memory = False
        self.frame: FrameType | None = None  # the learner's function, with its variables
        self.last_lines: dict[FrameType, set[int]] = {}  # what ran after it went over a limit

    def run(self, function: Function, inputs: list[Any]) -> Any:
        tracer_before, self.is_running = sys.gettrace(), True
        try:
            if self.seconds < math.inf:  # our own answers need no watching
                sys.settrace(self.on_step)
            return function(*inputs)
        finally:
            self.is_running = False
            sys.settrace(tracer_before)

    def on_step(self, frame: FrameType, event: str, value: Any) -> Any:
        self.steps += 1
        if frame.f_globals is not self.home:
            if frame.f_code.co_name == "<module>":  # a first import is slow, but it is no loop
                self.started = time.process_time(), time.monotonic()
            return None
        if event == "call":
            self.frame = self.frame or frame
            frame.f_trace_opcodes = _jumps_on_the_spot(frame.f_code)
        elif event in ("line", "opcode"):
            if time.monotonic() > self.next_look:
                self.look()
            if self.is_over_limit:
                self.last_lines.setdefault(frame, set()).add(frame.f_lineno or sys.maxsize)
            # Python must first forget an error that it has just handled.
            if self.steps > self.most_steps and frame.f_code.co_code[frame.f_lasti] != POP_EXCEPT:
                raise Stopped(self)
        return self.on_step

    def look(self) -> None:
        """Once over a limit, allow a few more steps, to see which lines repeat."""
        now, memory = time.monotonic(), psutil.Process().memory_info().rss
        self.next_look, self.memory_at_start = now + 0.01, self.memory_at_start or memory
        self.out_of_memory = memory - self.memory_at_start > MEGABYTES * 1e6
        worked, waited = time.process_time() - self.started[0], now - self.started[1]
        too_slow = (
            worked > self.seconds or waited > 2 * self.seconds + 1
        )  # the computer may be busy
        if self.is_over_limit:
            self.most_steps = 0
        elif too_slow or self.out_of_memory:
            self.is_over_limit = True
            self.next_look = now + (0.01 if self.out_of_memory else 0.2)
            self.most_steps = min(self.most_steps, self.steps + 1000)

    def loop(self) -> tuple[FrameType, int] | None:
        """The first of the repeating lines, in the outermost function that was still moving."""
        callers_first = [f for f in self.last_lines if f.f_back not in self.last_lines]
        return next(((frame, min(self.last_lines[frame])) for frame in callers_first), None)
