"""Packs the notebooks and help pages into the wheel, and nothing else from their folders."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for part in ("notebooks", "exercises", "solutions"):
            for path in Path(self.root, part).glob("[0-9][0-9]_*.ipynb"):
                build_data["force_include"][str(path)] = f"helpers/course/{part}/{path.name}"
        for path in Path(self.root, "solutions/checks").glob("*.py"):
            build_data["force_include"][str(path)] = f"helpers/course/solutions/checks/{path.name}"
        for path in Path(self.root, "docs").glob("*.*"):
            build_data["force_include"][str(path)] = f"helpers/course/docs/{path.name}"
