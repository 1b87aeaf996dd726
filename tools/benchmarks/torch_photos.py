"""A unit space per cell on ResNet-18 in PyTorch, for comparison. Needs `pip install torch`.

It has the same features, ridge and held-out limit as PhotoDetector, but aligns nothing.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from torch.nn import functional

from helpers.images.cell_spaces import CellSpaces, held_out_scores, limit_from
from helpers.images.resnet import CHANNELS, MEAN, STD
from helpers.monitor.photos.weights import FILE, MODEL


@torch.inference_mode()
def features(weights: dict[str, torch.Tensor], photos: np.ndarray) -> np.ndarray:
    def layer(x: torch.Tensor, name: str, norm: str, step: int) -> torch.Tensor:
        kernel = weights[f"{name}.weight"]
        parts = (weights[f"{norm}.{p}"] for p in ("running_mean", "running_var", "weight", "bias"))
        x = functional.conv2d(x, kernel, None, step, kernel.shape[2] // 2)
        return functional.batch_norm(x, *parts)

    x = torch.from_numpy((photos - MEAN) / STD).permute(0, 3, 1, 2)
    x = functional.max_pool2d(layer(x, "conv1", "bn1", 2).relu_(), 3, 2, 1)
    stages = []
    for stage, cell in ((1, 4), (2, 2), (3, 1)):
        for name in (f"layer{stage}.0", f"layer{stage}.1"):
            step = 2 if f"{name}.downsample.0.weight" in weights else 1
            y = layer(x, f"{name}.conv1", f"{name}.bn1", step).relu_()
            if step == 2:
                x = layer(x, f"{name}.downsample.0", f"{name}.downsample.1", 2)
            x = (layer(y, f"{name}.conv2", f"{name}.bn2", 1) + x).relu_()
        stages.append(functional.avg_pool2d(x, cell))
    return torch.cat(stages, 1)[:, CHANNELS].permute(0, 2, 3, 1).numpy()


def read(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        image.draft(None, (224, 224))
        small = image.convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
    return np.asarray(small, np.float32) / 255


def fit_and_score(good: list[Path], new: list[Path]) -> np.ndarray:
    """A mask of the new photos that are anomalies."""
    weights = load_file(hf_hub_download(MODEL, FILE, local_files_only=True))
    paths, batches = good + new, []
    with ThreadPoolExecutor(4) as pool:
        for start in range(0, len(paths), 8):
            batches.append(features(weights, np.array([*pool.map(read, paths[start : start + 8])])))
    normal, others = np.split(np.concatenate(batches), [len(good)])
    limit = limit_from(held_out_scores(normal), 0.01)
    return CellSpaces.fit(normal).heat_maps(others).max(axis=(1, 2)) > limit
