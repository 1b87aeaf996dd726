"""From a photo to one row of numbers for each cell of a grid: its colour and its edges.

A photo is an array of shape (height, width, 3), from 0 (black) to 1 (white).
"""

import numpy as np

CELL = 8  # pixels
GREY_STEP = 1 / 255


def cell_means(picture: np.ndarray, size: int) -> np.ndarray:
    """The mean of each square of `size` × `size` pixels. Any further axis is kept."""
    strips = picture.reshape(-1, size, *picture.shape[1:]).sum(axis=1)
    # Adding every size-th column is several times quicker than a second reshape and sum.
    return np.sum([strips[:, start::size] for start in range(size)], axis=0) / size**2


def to_grey(photo: np.ndarray) -> np.ndarray:
    return (photo[:, :, 0] + photo[:, :, 1] + photo[:, :, 2]) / 3


def edges(grey: np.ndarray) -> list[np.ndarray]:
    """How much each pixel differs from its neighbour: right, below, and on both diagonals."""
    padded = np.pad(grey, 1, mode="edge")
    neighbours = padded[1:-1, 2:], padded[2:, 1:-1], padded[2:, 2:], padded[2:, :-2]
    return [np.abs(neighbour - grey) for neighbour in neighbours]


def edge_features(photo: np.ndarray) -> np.ndarray:
    """Shape (rows, columns, 15): red, green, blue, and edges in 4 directions at 3 scales."""
    features = [cell_means(photo, CELL)]
    grey = to_grey(photo)
    for cell in (CELL, CELL // 2, CELL // 4):
        features += [cell_means(edge, cell) for edge in edges(grey)]
        grey = cell_means(grey, 2)  # in a photo half as large, a soft edge is sharp
    # Strong edges vary more, and the root evens that out. Alone, it would magnify flat areas.
    return np.sqrt(np.dstack(features) + GREY_STEP)
