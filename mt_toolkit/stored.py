"""What was learnt from normal data, as a JSON file that says what it is."""

import hashlib
import json
from pathlib import Path
from typing import Any

from helpers.text import refusal
from mt_toolkit.paths import existing, require_ending
from mt_toolkit.saving import save_newest

LARGEST_MB = 500


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def save_json(path: str | Path, kind: str, version: int, content: dict[str, Any]) -> Path:
    """`kind` and `version` name the format. The name holds the newest file; none is lost."""
    require_ending(path, ".json")
    whole = {"format": kind, "version": version, "checksum": _checksum(content), "content": content}
    return save_newest(path, json.dumps(whole, ensure_ascii=False, allow_nan=False).encode())


def load_json(path: str | Path, kind: str, version: int) -> dict[str, Any]:
    """The content of a file from `save_json`. A damaged, foreign or newer one is refused."""
    path = existing(path)
    whole = _read(path)
    is_ours = whole.get("format") == kind and isinstance(whole.get("version"), int)
    if is_ours and whole["version"] > version:
        raise refusal(
            "{name} was saved by a newer MT Workbook. Update yours to open it.", name=path.name
        )
    is_intact = whole.get("checksum") == _checksum(whole.get("content"))
    if not is_ours or not is_intact or whole["version"] < 1:
        raise refusal(
            "{name} is damaged, or it is not in the format {kind!r}. Choose the file that `save` "
            "wrote, or fit and save again.",
            name=path.name,
            kind=kind,
        )
    return whole["content"]


def _read(path: Path) -> dict[str, Any]:
    """Empty, if the file cannot be one of ours."""
    if not path.is_file() or path.stat().st_size > LARGEST_MB * 1e6:
        return {}
    try:
        return dict(json.loads(path.read_bytes()))
    except OSError as error:
        reason = error.strerror
        raise refusal("Cannot read {name}: {reason}.", name=path.name, reason=reason) from None
    except (ValueError, TypeError, RecursionError):
        return {}
