"""ResNet-18's weights: from a folder, or once from the Hugging Face hub."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any

import huggingface_hub as hub
from huggingface_hub.utils import tqdm
from safetensors import SafetensorError
from safetensors.numpy import load

from helpers.draw.progress import progress
from helpers.files.paths import as_path
from helpers.images.resnet import ResNet
from helpers.text import refusal, tr

MODEL, FILE, MEGABYTES = "timm/resnet18.a1_in1k", "model.safetensors", 47
PAGE = f"https://huggingface.co/{MODEL}/tree/main"
FIRST_ANSWER, PATIENCE = 5, 20  # seconds to wait for the hub, and then for more of the file


def load_resnet(folder: str | Path | None) -> tuple[ResNet, str]:
    """The network, and a fingerprint of its weights."""
    path = as_path(folder) if folder else _cached() or _download()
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


def _download() -> Path:
    """The client retries for minutes behind a firewall, so it runs beside us and we watch it."""
    news: Queue[float | None] = Queue()
    Thread(target=_fetch, args=[news], daemon=True).start()
    for _ in progress(_megabytes(news), tr("Downloading ResNet-18, in MB"), MEGABYTES):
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


def _fetch(news: Queue[float | None]) -> None:
    """Reports the bytes so far, and None at the end."""

    class Reporter(tqdm):
        """Stands in for the client's own bar, which is a widget."""

        n: float

        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            if n:
                self.n += n
                news.put(self.n)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    with suppress(Exception):  # whatever went wrong, `_download` says what to do
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, FILE), timeout=FIRST_ANSWER)
        news.put(0)
        hub.hf_hub_download(MODEL, FILE, tqdm_class=Reporter)
    news.put(None)


def _megabytes(news: Queue[float | None]) -> Iterator[int]:
    """Count them as they arrive, until the download ends or stalls."""
    counted = 0
    with suppress(Empty):
        received = news.get(timeout=FIRST_ANSWER)
        while received is not None:
            while counted < received // 1e6:
                counted += 1
                yield counted
            received = news.get(timeout=PATIENCE)
