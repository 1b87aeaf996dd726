"""The learner's folder, and the only code that writes into it."""

import hashlib
import json
import os
from datetime import date
from pathlib import Path

from helpers import LANGUAGE_FILE

PARTS = ("notebooks", "exercises", "solutions")
PRIVATE = ".workbook"  # holds the locks and the record
BACKUPS = "backups"


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


class Folder:
    """`record` remembers which old files were adopted, and which help pages we wrote."""

    def __init__(self, path: Path, is_open: bool = False) -> None:
        self.path = path
        self.is_open = is_open  # in JupyterLab, which may hold edits that are not saved yet
        self.written: set[str] = set()
        self.record_file = path / PRIVATE / "record.json"
        try:
            self.record: dict[str, str] = json.loads(self.record_file.read_bytes())
        except (FileNotFoundError, ValueError):
            self.record = {}

    def read(self, name: str) -> bytes | None:
        file = self.path / name
        return file.read_bytes() if file.exists() else None

    def write(self, name: str, content: bytes, replacing: bytes | None = None) -> None:
        """Write a file that still holds `replacing`, after backing that up."""
        if replacing is not None:
            if self.is_open:
                raise PermissionError(name)
            self.back_up(name, replacing)
        if self.read(name) != replacing:  # it was saved in the meantime
            raise PermissionError(name)
        self._write_whole(self.path / name, content)
        self.written.add(name)

    def back_up(self, name: str, content: bytes) -> None:
        old = self.path / BACKUPS / name
        self._write_whole(old.with_stem(f"{old.stem} {date.today()} {checksum(content)}"), content)

    def remember(self, key: str, value: str = "adopted") -> None:
        if self.record.get(key) != value:
            self.record[key] = value
            self._write_whole(self.record_file, json.dumps(self.record, indent=1).encode())

    def set_language(self, language: str) -> None:
        if self.read(LANGUAGE_FILE) != language.encode():
            self._write_whole(self.path / LANGUAGE_FILE, language.encode())

    def _write_whole(self, target: Path, content: bytes) -> None:
        """Whenever this is interrupted, the file is either the old one or the new one."""
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(".partial")
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
