"""What was learnt from normal data, as a JSON file that says what it is."""

import hashlib
import json
from pathlib import Path
from typing import Any

from helpers.files.saving import save_new
from helpers.text import refusal, tr

LARGEST_MB = 500


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def save_json(path: str | Path, kind: str, version: int, content: dict[str, Any]) -> Path:
    """`kind` and `version` name the format. No file is replaced."""
    if Path(path).suffix.lower() != ".json":
        raise refusal("End the name {name!r} with .json.", name=Path(path).name)
    whole = {"format": kind, "version": version, "checksum": _checksum(content), "content": content}
    return save_new(path, json.dumps(whole, ensure_ascii=False, allow_nan=False).encode())


def load_json(path: str | Path, kind: str, version: int) -> dict[str, Any]:
    """The content of a file from `save_json`. A damaged, foreign or newer one is refused."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise refusal("There is no file {path}. Check its name and folder.", path=path)
    foreign = tr(
        "{name} is damaged, or it is not in the format {kind!r}. Choose the file that `save` "
        "wrote, or fit and save again.",
        name=path.name,
        kind=kind,
    )
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise ValueError(foreign)
    try:
        whole = json.loads(path.read_bytes())
        is_ours, is_newer = whole["format"] == kind, whole["version"] > version
    except OSError as error:
        raise refusal(
            "Cannot read {name}: {reason}.", name=path.name, reason=error.strerror
        ) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(foreign) from None
    if is_ours and is_newer:
        raise refusal(
            "{name} was saved by a newer MT Workbook. Update yours to open it.", name=path.name
        )
    if (
        not is_ours
        or whole["version"] < 1
        or whole.get("checksum") != _checksum(whole.get("content"))
    ):
        raise ValueError(foreign)
    return whole["content"]
