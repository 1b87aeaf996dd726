"""Write a learner's results without ever replacing a file."""

from itertools import count
from pathlib import Path

from helpers.text import refusal, tell


def save_new(path: str | Path, content: bytes) -> Path:
    """Write `content` under this name, or as `name (2)` if another file has it. Returns where."""
    wanted = Path(path).expanduser()
    try:
        target = _free_name(wanted, content)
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


def _free_name(path: Path, content: bytes) -> Path:
    """The first numbered name that is unused, or that holds this very content already."""
    name, numbers = path, count(2)
    while name.exists() and not _holds(name, content):
        name = path.with_stem(f"{path.stem} ({next(numbers)})")
    return name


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
