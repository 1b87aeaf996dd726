"""DINOv2-small in PyTorch, for comparison. Needs `pip install torch transformers`.

python -m tools.benchmarks.torch_photos    compares our forward pass with it
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

from helpers.data.datasets import example_photos
from mt_toolkit.photos.dino import LAYERS
from mt_toolkit.photos.resnet import MEAN, STD
from mt_toolkit.photos.weights import MODELS, load_network

DINO = MODELS["dino"]


def reference() -> Any:
    return AutoModel.from_pretrained(DINO.name, revision=DINO.revision).eval()


def read(path: Path, size: tuple[int, int] = (224, 224)) -> np.ndarray:
    with Image.open(path) as image:
        image.draft(None, size)
        small = image.convert("RGB").resize(size, Image.Resampling.BILINEAR)
    return np.asarray(small, np.float32) / 255


def as_input(photos: list[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy((np.array(photos) - MEAN) / STD).permute(0, 3, 1, 2)


@torch.inference_mode()
def fit_and_score(good: list[Path], new: list[Path]) -> list[float]:
    """The whole network. A score is the longest way from a cell to its nearest good cell."""
    network, paths, batches = reference(), good + new, []
    for start in range(0, len(paths), 8):
        photos = as_input([read(path) for path in paths[start : start + 8]])
        batches.append(network(photos).last_hidden_state[:, 1:])
    cells = torch.nn.functional.normalize(torch.cat(batches), dim=2)
    known = cells[: len(good)].flatten(0, 1)
    return [float(1 - (photo @ known.T).amax(dim=1).min()) for photo in cells[len(good) :]]


@torch.inference_mode()
def main() -> None:
    theirs, (ours, _) = reference(), load_network(DINO, None)
    for size in ((224, 224), (140, 364), (896, 56)):
        photo = read(example_photos("new") / "rust.jpg", size)
        hidden = theirs(as_input([photo]), output_hidden_states=True).hidden_states[LAYERS]
        expected = theirs.layernorm(hidden)[0, 1:].numpy()
        error = np.abs(ours.features(photo).reshape(expected.shape) - expected).max()
        print(f"{size}: largest difference {error:.4f}; standard deviation {expected.std():.2f}")
        print("  first cell:", expected[0, :4].round(3), "last cell:", expected[-1, :4].round(3))


if __name__ == "__main__":
    main()
