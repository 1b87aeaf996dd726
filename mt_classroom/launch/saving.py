"""How JupyterLab saves a notebook in the learner's folder."""

from pathlib import Path
from typing import Any
from uuid import uuid4

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from mt_classroom.launch.folder import Folder, checksum
from mt_classroom.launch.merge import keep_still_pictures

TAB = "mt_workbook_tab"  # in an open notebook's metadata, and never in its file


class CarefulSaver(AsyncLargeFileManager):
    """Backs a notebook up before a browser tab replaces a version that it has never seen."""

    last_seen: dict[str, str] = {}  # for each tab, the file as it last opened or saved it

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        if model["type"] == "notebook" and model["content"]:
            tab = model["content"]["metadata"][TAB] = uuid4().hex
            self.last_seen[tab] = checksum(Path(self._get_os_path(path)).read_bytes())
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if model.get("type") != "notebook":
            return await super().save(model, path)
        tab, file = model["content"]["metadata"].pop(TAB, ""), Path(self._get_os_path(path))
        if file.is_file() and checksum(file.read_bytes()) != self.last_seen.get(tab):
            Folder(Path(self.root_dir)).back_up(path.strip("/"), file.read_bytes())
        keep_still_pictures(model["content"])
        saved = await super().save(model, path)
        if tab:
            self.last_seen[tab] = checksum(file.read_bytes())
        return saved
