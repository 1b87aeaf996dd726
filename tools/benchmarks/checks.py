"""How long `check` takes, on the model-labelled answers in tests/tutor/answers."""

import contextlib
import io
import statistics
import time

from helpers.tutor.exercise import by_lesson
from tests.tutor.cells import answer_file, check_code
from tools.benchmarks.timing import duration, header, row


def time_of(code: str) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.perf_counter()
        check_code(code)
        return time.perf_counter() - start


def main() -> None:
    header("Answers", "Number", "Median", "95% within", "Slowest", "Over 0.5 s")
    for kind in ("right", "wrong"):
        answers = [a for lesson in by_lesson() for a in answer_file(lesson).get(kind, [])]
        times = [time_of(answer["code"]) for answer in answers]
        middle, most = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        slow = sum(seconds > 0.5 for seconds in times)
        row(kind, len(times), duration(middle), duration(most), duration(max(times)), slow)


if __name__ == "__main__":
    main()
