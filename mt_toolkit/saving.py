"""Write a learner's results without ever losing a file."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from helpers.text import refusal, tell
from mt_toolkit.paths import as_path


def save_new(path: str | Path, content: bytes) -> Path:
    """Write `content` under this name, or as `name (2)` if another file has it. Returns where."""
    wanted = as_path(path)
    with _saving(wanted):
        others = (wanted.with_stem(f"{wanted.stem} ({number})") for number in count(2))
        target = wanted if _keep(wanted, content) else next(p for p in others if _keep(p, content))
    if target == wanted:
        tell("Saved {path}", path=target.as_posix())
    else:
        tell("Saved {path} (the earlier file keeps its name)", path=target.as_posix())
    return target


def save_newest(path: str | Path, content: bytes) -> Path:
    """Write `content` under this name. A different file that had it is kept as `name (old 1)`."""
    path = as_path(path)
    with _saving(path):
        if _keep(path, content):
            tell("Saved {path}", path=path.as_posix())
            return path
        earlier = path.read_bytes()
        others = (path.with_stem(f"{path.stem} (old {number})") for number in count(1))
        kept = next(other for other in others if _keep(other, earlier))
        # In one step, so that the name always holds a whole file.
        draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
        try:
            _keep(draft, content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    tell("Saved {path} (the earlier file is kept as {name})", path=path.as_posix(), name=kept.name)
    return path


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal(
            "Cannot save {name}: {reason}. Choose another name or folder.",
            name=path.name,
            reason=error.strerror,
        ) from None


def _keep(path: Path, content: bytes) -> bool:
    """Write the file if its name is free. Does the name now hold `content`?"""
    if path.exists():
        is_as_long = path.is_file() and path.stat().st_size == len(content)
        return is_as_long and path.read_bytes() == content
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:  # a full disk must not leave half a file behind
        path.unlink()
        raise
    return True
