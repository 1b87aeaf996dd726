"""Printing that works everywhere."""

import sys


def say(message: str) -> None:
    """Like print, but a console that has no ✓ or 温 shows ? instead of stopping."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(message.encode(encoding, "replace").decode(encoding))
