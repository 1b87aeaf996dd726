"""Measuring and printing, shared by the benchmarks."""

import statistics
import time
import tracemalloc
from collections.abc import Callable


def seconds(*contestants: Callable[[], object], repeats: int = 5) -> list[float]:
    """Median time of each contestant. They take turns, so a busy machine slows all alike."""
    times: list[list[float]] = [[] for _ in contestants]
    for _ in range(repeats):
        for contestant, record in zip(contestants, times, strict=True):
            start = time.perf_counter()
            contestant()
            record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in times]


def peak_megabytes(function: Callable[[], object]) -> float:
    """The most memory that Python and NumPy hold at one time during a call."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def duration(time_in_seconds: float) -> str:
    if time_in_seconds >= 0.9995:
        return f"{time_in_seconds:.3g} s"
    return f"{time_in_seconds * 1000:.3g} ms"


def header(*titles: str) -> None:
    """Start a Markdown table."""
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare(
    title: str, ours: Callable[[], object], other: Callable[[], object], repeats: int = 5
) -> None:
    """A row with both times, and how many times faster ours is."""
    a, b = seconds(ours, other, repeats=repeats)
    row(title, duration(a), duration(b), f"{b / a:.2g}×" if b < 99 * a else f"{b / a:.0f}×")
