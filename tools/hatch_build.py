"""Packs the notebooks and help pages into the wheel, and nothing else from their folders."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        patterns = [
            f"{part}/[0-9][0-9]_*.ipynb" for part in ("notebooks", "exercises", "solutions")
        ]
        patterns += ["docs/*.*"]
        patterns += [f"ja/{pattern}" for pattern in patterns] + ["solutions/checks/*.py"]
        for pattern in patterns:
            for path in Path(self.root).glob(pattern):
                name = path.relative_to(self.root).as_posix()
                build_data["force_include"][str(path)] = f"helpers/course/{name}"
