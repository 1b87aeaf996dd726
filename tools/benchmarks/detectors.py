"""`Baseline`, and the two simplest detectors that could do its job, for 1% false alarms."""

from typing import Any

import numpy as np
import pandas as pd

from helpers import Baseline
from mt_toolkit.logs.model.spaces import Space, safe_covariance

Verdicts = tuple[np.ndarray, np.ndarray]  # for each row: does it alarm, and which column is blamed


class Ours:
    def __init__(self, normal: np.ndarray) -> None:
        self.baseline = Baseline.fit(normal)

    def judge(self, new: np.ndarray) -> Verdicts:
        table = self.baseline.score(new).table
        names = pd.Index(self.baseline.columns["column"])
        return np.asarray(table["verdict"] == "anomaly"), names.get_indexer(table["main_cause"])


class Textbook:
    """Section 2 of lesson 10: one unit space, with a limit from five held-out blocks."""

    def __init__(self, normal: np.ndarray) -> None:
        self.normal, held_out = normal, []
        for block in np.array_split(np.arange(len(normal)), 5):
            held_out.append(self._scores(np.delete(normal, block, axis=0), normal[block])[0])
        self.limit = np.quantile(np.concatenate(held_out), 0.99)

    def judge(self, new: np.ndarray) -> Verdicts:
        d2, cause = self._scores(self.normal, new)
        return d2 > self.limit, cause

    @staticmethod
    def _scores(normal: np.ndarray, new: np.ndarray) -> Any:
        floor = np.full(normal.shape[1], 1e-12)  # real logs have constants and twins
        space = Space(normal.mean(axis=0), safe_covariance(normal, floor))
        return space.d2(new), space.contributions(new).argmax(axis=1)


class FourSigma:
    def __init__(self, normal: np.ndarray) -> None:
        self.mean, self.std = normal.mean(axis=0), np.maximum(normal.std(axis=0), 1e-12)

    def judge(self, new: np.ndarray) -> Verdicts:
        distance = abs(new - self.mean) / self.std
        return np.any(distance > 4, axis=1), distance.argmax(axis=1)


DETECTORS = {"`Baseline`": Ours, "Textbook": Textbook, "4σ on each sensor": FourSigma}
