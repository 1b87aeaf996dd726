"""A lock between programs. start.py uses it before anything is installed."""

import sys
import time
from typing import IO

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


def wait_for_lock(file: IO[bytes], message: str) -> None:
    if not try_lock(file):
        print(message, flush=True)
        while not try_lock(file):
            time.sleep(0.1)
