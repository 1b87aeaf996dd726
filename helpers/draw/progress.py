"""A progress bar that appears when work takes a while, and leaves nothing behind."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any

from helpers.text import tr

PAUSE = 0.25  # seconds before the bar first appears, and between its updates


def progress(items: Iterable[Any], label: str, total: int | None = None) -> Iterator[Any]:
    """`for photo in progress(photos, "Reading"):`. Give `total` if `items` has no length."""
    total = len(items) if total is None else total  # type: ignore[arg-type]
    show = _in_notebook() or _in_terminal
    shown_at = time.monotonic()
    try:
        for done, item in enumerate(items):
            if time.monotonic() - shown_at >= PAUSE:
                text = tr("{label}: {done:,} of {total:,}", label=label, done=done, total=total)
                show(text, done / max(total, 1))
                shown_at = time.monotonic()
            yield item
    finally:
        show("", 1)


def _in_notebook() -> Callable[[str, float], None] | None:
    """Plain HTML, not a widget. It starts and ends empty, so every run saves the same output."""
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        return None
    place = ipython.display.display({}, raw=True, display_id=True)

    def show(text: str, share: float) -> None:
        bar = f'<progress value="{share:.3f}"></progress> {escape(text)}'
        place.update({"text/html": bar} if text else {}, raw=True)

    return show


def _in_terminal(text: str, share: float) -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        line = f"[{'#' * round(20 * share):20}] {text}" if text else ""
        print(f"\r{line:79}", end="\r", file=sys.stderr, flush=True)
