"""The data that ship with the workbook. Sources and licences: data/README.md."""

from pathlib import Path

import numpy as np

from helpers.text import tr

DATA = Path(__file__).with_name("data")

# XMEAS 1-22, the measurements, then XMV 1-11, the valves that the control system moves.
PLANT_VARIABLES = (
    *("A feed flow", "D feed flow", "E feed flow", "A+C feed flow", "recycle flow"),
    *("reactor feed flow", "reactor pressure", "reactor level", "reactor temperature"),
    *("purge flow", "separator temperature", "separator level", "separator pressure"),
    *("separator outflow", "stripper level", "stripper pressure", "stripper outflow"),
    *("stripper temperature", "stripper steam flow", "compressor power"),
    *("reactor cooling water temperature", "condenser cooling water temperature"),
    *("D feed valve", "E feed valve", "A feed valve", "A+C feed valve", "recycle valve"),
    *("purge valve", "separator outflow valve", "stripper outflow valve", "stripper steam valve"),
    *("reactor cooling water flow", "condenser cooling water flow"),
)
FAULT_START = 160  # the first faulty row of a fault run, counting from 0


def load_plant(run: str) -> np.ndarray:
    """One run of a simulated chemical plant: a row every 3 minutes, 33 variables.

    "normal" has 500 rows. "later normal" and "fault 1" to "fault 21" have 960.
    """
    with np.load(DATA / "plant.npz") as runs:
        if run not in runs:
            raise ValueError(
                f"There is no run {run!r}. "
                'Choose "normal", "later normal", or "fault 1" to "fault 21".'
            )
        return np.ascontiguousarray(runs[run])


def load_digits(part: str) -> tuple[np.ndarray, np.ndarray]:
    """Handwritten digits: images (n, 784) from 0 (paper) to 1 (ink), and their labels (n,).

    `part` is "fit" (16,000 images), "validation" (4,000) or "test" (10,000).
    """
    if part not in ("fit", "validation", "test"):
        raise ValueError(f'There is no part {part!r}. Choose "fit", "validation" or "test".')
    with np.load(DATA / "mnist.npz") as parts:
        return parts[f"{part}_images"] / np.float32(255), parts[f"{part}_labels"].astype(int)


def example_log(day: int = 1) -> Path:
    """The path of a made-up logger file, as untidy as real ones are. Day 2 has known answers."""
    if day not in (1, 2):
        raise ValueError(tr("The example has day=1 and day=2."))
    return DATA / ("press_log.csv" if day == 1 else "press_log_day2.csv")
