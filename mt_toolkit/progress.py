"""A notebook's progress bar. It appears when work takes a while, and leaves nothing behind."""

import time
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from helpers.text import ipython_shell, tr

PAUSE = 0.25  # seconds before the bar first appears, and between its updates


def progress(items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    """Use it as in `for photo in progress(photos, "Reading", len(photos)):`."""
    if not hasattr(ipython_shell(), "kernel"):
        yield from items
        return
    from IPython.display import display

    # Plain HTML, not a widget. It starts and ends empty, so every run saves the same output.
    place = display({}, raw=True, display_id=True)
    shown_at = time.monotonic()
    try:
        for done, item in enumerate(items):
            if time.monotonic() - shown_at >= PAUSE:
                text = tr("{label}: {done:,} of {total:,}", label=label, done=done, total=total)
                bar = f'<progress value="{done}" max="{total}"></progress> {escape(text)}'
                place.update({"text/html": bar}, raw=True)
                shown_at = time.monotonic()
            yield item
    finally:
        place.update({}, raw=True)
