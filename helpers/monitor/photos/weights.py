"""ResNet-18's weights: from a folder, or once from the Hugging Face hub."""

import hashlib
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import huggingface_hub as hub
from huggingface_hub.utils import tqdm
from safetensors import SafetensorError
from safetensors.numpy import load

from helpers.draw.progress import progress
from helpers.images.resnet import ResNet
from helpers.text import refusal, tr

MODEL, FILE, MEGABYTES = "timm/resnet18.a1_in1k", "model.safetensors", 47
PAGE = f"https://huggingface.co/{MODEL}/tree/main"
FIRST_ANSWER, PATIENCE = 5, 20  # seconds to wait for the hub, and then for each megabyte


def load_resnet(folder: str | Path | None) -> tuple[ResNet, str]:
    """The network, and a fingerprint of its weights."""
    path = Path(folder).expanduser() if folder else _cached() or _Download().wait()
    path = path / FILE if path.is_dir() else path
    try:
        if path.stat().st_size > 2e6 * MEGABYTES:
            raise ValueError
        content = path.read_bytes()
        network = ResNet(load(content))
    except (OSError, SafetensorError, KeyError, ValueError):
        raise refusal(
            "ResNet-18's weights are missing or damaged in {path}. Download {file} ({size} MB) "
            "from {page} into a folder, and give that folder as `weights`.",
            path=path,
            file=FILE,
            size=MEGABYTES,
            page=PAGE,
        ) from None
    return network, hashlib.sha256(content).hexdigest()


def _cached() -> Path | None:
    path = hub.try_to_load_from_cache(MODEL, FILE)
    return Path(path) if isinstance(path, str) else None


class _Download(Thread):
    """The client retries for minutes behind a firewall, so it runs beside us and we watch it."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.answered, self.received = False, 0.0

    def run(self) -> None:
        download = self

        class Counter(tqdm):
            """Stands in for the client's own bar, which is a widget."""

            n: float

            def __init__(self, *_: Any, **__: Any) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                download.received = max(download.received, self.n)

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        with suppress(Exception):  # whatever went wrong, `wait` says what to do
            hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, FILE), timeout=FIRST_ANSWER)
            self.answered = True
            hub.hf_hub_download(MODEL, FILE, tqdm_class=Counter)

    def _megabytes(self) -> Iterator[int]:
        """Count them as they arrive. Stop when the download ends or stalls."""
        done, last_news = 0, time.monotonic()
        while self.is_alive():
            if time.monotonic() - last_news > (PATIENCE if self.answered else FIRST_ANSWER):
                return
            self.join(0.05)
            while done < self.received // 1e6:
                done, last_news = done + 1, time.monotonic()
                yield done

    def wait(self) -> Path:
        self.start()
        for _ in progress(self._megabytes(), tr("Downloading ResNet-18, in MB"), MEGABYTES):
            pass
        if path := _cached():
            return path
        raise refusal(
            "ResNet-18's weights could not be downloaded. Try again, or, on any computer with "
            "internet access, download {file} ({size} MB) from {page}. Copy it into a folder "
            "here, and give that folder as `weights`. The edge features need no download.",
            file=FILE,
            size=MEGABYTES,
            page=PAGE,
        )
