"""Made-up inputs that several lessons' checks share."""

import numpy as np


def related_table(rng: np.random.Generator, n: int, k: int) -> np.ndarray:
    """Made-up measurements whose columns are correlated and differ in mean and spread."""
    z = rng.normal(size=(n, k)) + rng.normal(size=(n, 1)) * rng.choice([-1.5, 1, 2], k)
    return np.round(z * rng.uniform(0.5, 4, k) + rng.uniform(5, 50, k), 1)
