"""The first three stages of ResNet-18 (He et al. 2016), forward only, in NumPy.

Pictures have shape (height, width, channels). `weights` has the names that PyTorch uses.
"""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mt_toolkit.photos.cell_features import cell_means

# The colours of ImageNet, the photos that the network was trained on.
MEAN, STD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
CHANNELS = np.linspace(0, 447, 100).astype(int)  # an even sample of all 448 does as well


class Convolution:
    """One `@` for the square of pixels around each pixel, with its batch norm folded in."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str, norm: str, step: int) -> None:
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        kernel = weights[f"{name}.weight"].transpose(2, 3, 1, 0) * scale
        self.size, self.step = len(kernel), step
        self.matrix = np.ascontiguousarray(kernel.reshape(-1, len(scale)))
        self.bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale

    def __call__(self, x: np.ndarray) -> np.ndarray:
        squares = _squares(x, self.size, self.step)
        y = squares.reshape(-1, len(self.matrix)) @ self.matrix
        y += self.bias
        return y.reshape(*squares.shape[:2], -1)


def _squares(x: np.ndarray, size: int, step: int) -> np.ndarray:
    """The square around every `step`-th pixel: shape (rows, columns, size, size, channels)."""
    margin = (size // 2, size // 2)
    padded = np.pad(x, (margin, margin, (0, 0)))
    return sliding_window_view(padded, (size, size, x.shape[2]))[::step, ::step, 0]


def _relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0, out=x)


class Block:
    """Two convolutions, whose result is added to their input."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        self.shortcut = None
        if f"{name}.downsample.0.weight" in weights:
            self.shortcut = Convolution(weights, f"{name}.downsample.0", f"{name}.downsample.1", 2)
        self.first = Convolution(weights, f"{name}.conv1", f"{name}.bn1", 2 if self.shortcut else 1)
        self.second = Convolution(weights, f"{name}.conv2", f"{name}.bn2", 1)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        y = self.second(_relu(self.first(x)))
        y += self.shortcut(x) if self.shortcut else x
        return _relu(y)


class ResNet:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.stem = Convolution(weights, "conv1", "bn1", 2)
        self.blocks = [[Block(weights, f"layer{i}.{j}") for j in (0, 1)] for i in (1, 2, 3)]

    def stages(self, photo: np.ndarray) -> list[np.ndarray]:
        """64, 128 and 256 channels, for every 4th, 8th and 16th pixel."""
        x = _relu(self.stem((photo - MEAN) / STD))
        x = _squares(x, 3, 2).max(axis=(2, 3))
        stages = []
        for first, second in self.blocks:
            x = second(first(x))
            stages.append(x)
        return stages

    def features(self, photo: np.ndarray) -> np.ndarray:
        """Shape (rows, columns, 100), for cells of 16 pixels."""
        fine, middle, coarse = self.stages(photo)
        return np.dstack([cell_means(fine, 4), cell_means(middle, 2), coarse])[:, :, CHANNELS]
