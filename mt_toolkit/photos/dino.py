"""The first layers of DINOv2-small (Oquab et al. 2023), forward only, in NumPy.

It is a vision transformer: each cell is one row of 384 numbers, and each layer lets the rows
borrow from each other. `weights` has the names that the `transformers` library uses.
"""

from collections.abc import Mapping

import numpy as np

from mt_toolkit.photos.resnet import MEAN, STD

CELL, HEADS = 14, 6
LAYERS = 6  # of its 12: the later ones tell what a thing is, and cost as much again


class Dino:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        unused = tuple(f"encoder.layer.{layer}." for layer in range(LAYERS, 12))
        self.weights = {name: weights[name] for name in weights if not name.startswith(unused)}
        self.places: dict[tuple[int, int], np.ndarray] = {}

    def features(self, photo: np.ndarray) -> np.ndarray:
        """Shape (rows, columns, 384), for cells of 14 pixels."""
        rows, columns = photo.shape[0] // CELL, photo.shape[1] // CELL
        cells = ((photo - MEAN) / STD).reshape(rows, CELL, columns, CELL, 3)
        cells = cells.transpose(0, 2, 4, 1, 3).reshape(rows * columns, -1)
        x = self._linear(cells, "embeddings.patch_embeddings.projection")
        x = np.vstack([self.weights["embeddings.cls_token"][0], x])  # a row for the whole photo
        x += self._places(rows, columns)
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            borrowed = self._attention(self._norm(x, f"{name}.norm1"), f"{name}.attention")
            x += borrowed * self.weights[f"{name}.layer_scale1.lambda1"]
            hidden = _gelu(self._linear(self._norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
            change = self._linear(hidden, f"{name}.mlp.fc2")
            x += change * self.weights[f"{name}.layer_scale2.lambda1"]
        return self._norm(x[1:], "layernorm").reshape(rows, columns, -1)

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        matrix = self.weights[f"{name}.weight"]
        y = x @ matrix.reshape(len(matrix), -1).T
        y += self.weights[f"{name}.bias"]
        return y

    def _norm(self, x: np.ndarray, name: str) -> np.ndarray:
        z = x - x.mean(axis=1, keepdims=True)
        z /= np.sqrt(np.vecdot(z, z)[:, None] / z.shape[1] + 1e-6)
        return z * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _attention(self, x: np.ndarray, name: str) -> np.ndarray:
        """Each row gets a mean of all rows' values, weighted by how their keys fit its query."""
        query, key, value = (
            self._linear(x, f"{name}.attention.{part}").reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        shares = query / query.shape[2] ** 0.5 @ key.mT
        shares -= shares.max(axis=2, keepdims=True)
        np.exp(shares, out=shares)
        means = shares @ value / shares.sum(axis=2, keepdims=True)
        return self._linear(means.swapaxes(0, 1).reshape(x.shape), f"{name}.output.dense")

    def _places(self, rows: int, columns: int) -> np.ndarray:
        """What tells each row its place. It was learnt for a square grid, so it is resized."""
        if (rows, columns) not in self.places:
            learnt = self.weights["embeddings.position_embeddings"][0]
            side = round((len(learnt) - 1) ** 0.5)
            strips = _cubic(side, columns) @ learnt[1:].reshape(side, side, -1)
            grid = _cubic(side, rows) @ strips.reshape(side, -1)
            self.places[rows, columns] = np.vstack([learnt[0], grid.reshape(rows * columns, -1)])
        return self.places[rows, columns]


def _gelu(x: np.ndarray) -> np.ndarray:
    """A smooth max(x, 0), changed in place. The form with tanh is within 0.001 of that with erf."""
    for rows in np.array_split(x, 8):  # a few at a time stay in the processor's cache
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return x


def _cubic(old: int, new: int) -> np.ndarray:
    """The matrix that resizes `old` values to `new`, as PyTorch's bicubic mode does."""
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    neighbours = np.floor(centres).astype(int) + [-1, 0, 1, 2]
    d = np.abs(neighbours - centres)
    shares = np.where(d <= 1, (1.25 * d - 2.25) * d**2 + 1, -0.75 * (d - 1) * (d - 2) ** 2)
    matrix = np.zeros((new, old), np.float32)
    np.add.at(matrix, (np.arange(new)[:, None], neighbours.clip(0, old - 1)), shares)
    return matrix
