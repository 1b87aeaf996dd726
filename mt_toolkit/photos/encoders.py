"""The kinds of features that a detector can use."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from helpers.text import refusal
from mt_toolkit.photos.cell_features import edge_features
from mt_toolkit.photos.cell_spaces import CellSpaces, PooledSpace

SOFTEN = 0.5  # cells; it evens out where the grid happens to cut the part


@dataclass(frozen=True, eq=False)
class Encoder:
    """From a photo to the features of its cells."""

    name: str
    encode: Callable[[np.ndarray], np.ndarray]
    fingerprint: str = ""  # of the network's weights
    spaces: type[CellSpaces] = CellSpaces
    most: int = 400  # good photos; more would cost memory and add little

    @property
    def needs_places(self) -> bool:
        """Must each cell always show the same place on the part?"""
        return self.spaces is CellSpaces

    @classmethod
    def named(cls, name: str, weights: str | Path | None) -> "Encoder":
        if name == "edges":
            return cls(name, edge_features)
        if name not in ("dino", "resnet"):
            raise refusal('features is {name!r}. Choose "edges", "dino" or "resnet".', name=name)
        from mt_toolkit.photos.weights import MODELS, load_network

        network, fingerprint = load_network(MODELS[name], weights)
        if name == "resnet":
            return cls(name, network.features, fingerprint)

        def encode(photo: np.ndarray) -> np.ndarray:
            return gaussian_filter(network.features(photo), (SOFTEN, SOFTEN, 0))

        return cls(name, encode, fingerprint, PooledSpace, most=120)
