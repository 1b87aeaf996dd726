"""A trained network's weights: from a folder, or once from the Hugging Face hub."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import numpy as np
from huggingface_hub import constants
from safetensors import SafetensorError
from safetensors.numpy import load

from helpers.text import refusal, tr
from mt_toolkit.paths import as_path
from mt_toolkit.photos.dino import Dino
from mt_toolkit.photos.resnet import ResNet
from mt_toolkit.progress import progress

FILE = "model.safetensors"
PATIENCE = 10  # seconds without a single byte; a slow download may take as long as it needs


@dataclass(frozen=True)
class Model:
    network: Callable[[dict[str, np.ndarray]], Any]
    name: str
    megabytes: int
    revision: str
    sha256: str

    @property
    def page(self) -> str:
        return f"https://huggingface.co/{self.name}/tree/{self.revision}"


MODELS = {
    "dino": Model(
        Dino,
        "facebook/dinov2-small",
        88,
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
    "resnet": Model(
        ResNet,
        "timm/resnet18.a1_in1k",
        47,
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    ),
}


def load_network(model: Model, folder: str | Path | None) -> tuple[Any, str]:
    """The network, and a fingerprint of its weights."""
    path = as_path(folder) if folder else cached(model) or _download(model)
    path = path / FILE if path.is_dir() else path
    try:
        if path.stat().st_size > 2e6 * model.megabytes:
            raise ValueError
        content = path.read_bytes()
        network = model.network(load(content))
        network.features(np.zeros((112, 112, 3), np.float32))  # fails with another network's file
    except (OSError, SafetensorError, KeyError, ValueError):
        raise refusal(
            "The weights of {name} are missing or damaged in {path}. Download {file} ({size} MB) "
            "from {page} into a folder, and give that folder as `weights`.",
            name=model.name,
            path=path,
            file=FILE,
            size=model.megabytes,
            page=model.page,
        ) from None
    return network, hashlib.sha256(content).hexdigest()


def _place(model: Model) -> Path:
    return Path(constants.HF_ASSETS_CACHE, "mt-workbook", f"{model.revision}.safetensors")


def cached(model: Model) -> Path | None:
    """A whole copy from our own download, or from another program's."""
    folder = "--".join(["models", *model.name.split("/")])  # the hub's client is slow to import
    theirs = Path(constants.HF_HUB_CACHE, folder, "snapshots", model.revision, FILE)
    for path in (_place(model), theirs):
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == model.sha256:
            return path
    return None


def _download(model: Model) -> Path:
    """Not with `hf_hub_download`, which retries for minutes behind a firewall, and keeps junk."""
    url = hub.hf_hub_url(model.name, FILE, revision=model.revision)
    try:
        with hub.get_session().stream("GET", url, timeout=PATIENCE, follow_redirects=True) as reply:
            reply.raise_for_status()
            label = tr("Downloading the network, in MB")
            content = b"".join(progress(reply.iter_bytes(10**6), label, model.megabytes))
        if hashlib.sha256(content).hexdigest() != model.sha256:
            raise refusal("Another file arrived, perhaps a page from your company's firewall.")
        _place(model).parent.mkdir(parents=True, exist_ok=True)
        _place(model).write_bytes(content)
    except Exception as problem:  # whatever went wrong, the way out is the same
        raise refusal(
            "The network's weights could not be downloaded. Try again, or, on any computer with "
            "internet access, download {file} ({size} MB) from {page}. Copy it into a folder "
            "here, and give that folder as `weights`. The edge features need no download.\n"
            "The cause: {cause}",
            file=FILE,
            size=model.megabytes,
            page=model.page,
            cause=str(problem).partition("\n")[0] or type(problem).__name__,
        ) from None
    return _place(model)
