"""A lock between programs. start.py uses it before anything is installed."""

import sys
import time
from collections.abc import Callable
from typing import IO, Any

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


def try_lock(file: IO[bytes]) -> bool:
    """The lock lasts until the file is closed or the program ends, however it ends."""
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def wait_until(attempt: Callable[[], Any], message: str) -> Any:
    """The first result of `attempt` that is true. A wait is announced."""
    result = attempt()
    if not result:
        print(message, flush=True)
    while not result:
        time.sleep(0.1)
        result = attempt()
    return result
