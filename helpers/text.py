"""Messages: how they are filled in and printed."""

import sys
from collections.abc import Sequence
from typing import Any


def tr(message: str, /, **values: Any) -> str:
    """A text for the learner, with its named places filled: `tr("Row {row} is empty.", row=3)`.

    Give whole sentences, written out in the call, so that they can be collected and translated.
    """
    return message.format(**values)


def say(message: str) -> None:
    """Like print, but a console that has no ✓ or 温 shows ? instead of stopping."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(message.encode(encoding, "replace").decode(encoding))


def first_few(items: Any, most: int = 5) -> str:
    """A list for a message: `3, 8, 9, 12, 40 and 2 more`."""
    shown = ", ".join(map(str, items[:most]))
    if len(items) <= most:
        return shown
    return tr("{items} and {count:,} more", items=shown, count=len(items) - most)


def quoted(names: Sequence[Any], most: int = 8) -> str:
    """Names for a message: `'a', 'b'`."""
    return first_few([repr(name) for name in names], most)


def describe(labels: Sequence[Any], most: int = 8) -> str:
    """Name columns in a message: `columns 'a', 'b'`."""
    return f"column{'s' * (len(labels) > 1)} {quoted(labels, most)}"
