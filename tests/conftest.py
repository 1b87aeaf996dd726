import matplotlib.font_manager  # noqa: F401  (builds the font cache before a notebook can report it)
import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)
