import pandas as pd
import pytest


@pytest.fixture
def log(rng):
    """1,100 healthy rows. The first 1,000 serve as normal."""
    load = rng.normal(size=(1100, 1))
    return pd.DataFrame(load + rng.normal(0, 0.3, (1100, 3)) + [20, 5, 60], columns=[*"abc"])
