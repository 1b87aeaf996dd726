"""Write a learner's results without ever replacing a file."""

from pathlib import Path

from helpers.files.paths import as_path
from helpers.text import refusal, tell


def save_new(path: str | Path, content: bytes) -> Path:
    """Write `content` under this name, or as `name (2)` if another file has it. Returns where."""
    wanted = as_path(path)
    target, number = wanted, 1
    try:
        while target.exists() and not _holds(target, content):
            number += 1
            target = wanted.with_stem(f"{wanted.stem} ({number})")
        if not target.exists():
            _write_whole(target, content)
    except OSError as error:
        raise refusal(
            "Cannot save {name}: {reason}. Choose another name or folder.",
            name=wanted.name,
            reason=error.strerror,
        ) from None
    if target == wanted:
        tell("Saved {path}", path=target.as_posix())
    else:
        tell("Saved {path} (the earlier file keeps its name)", path=target.as_posix())
    return target


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _write_whole(path: Path, content: bytes) -> None:
    """A full disk must not leave half a file behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
