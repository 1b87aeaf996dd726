"""PhotoDetector on real photos: what it finds, its false alarms, its time and its memory.

python -m tools.benchmarks.photos FOLDER [detection] [changes] [speed]

FOLDER holds bottles/ and toys/, each with normal, new_good and new_bad. The solar cells need
`pip install elpv-dataset`, and the comparison needs `pip install torch transformers`.
"""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from helpers.mt.thresholds import sweep_thresholds
from mt_toolkit.photos.detector import PhotoDetector
from tools.benchmarks.timing import duration, header, row

Paths = list[Path]
Parts = tuple[Paths, Paths, Paths]  # to fit; and good and bad ones to judge
FEATURES = ("edges", "dino", "resnet")
FITTED, DRAWS = 30, 4
CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "as taken": lambda image: image,
    "10% darker": lambda image: image.point(lambda value: 0.9 * value),
    "10% brighter": lambda image: image.point(lambda value: 1.1 * value),
    "moved 4 pixels": lambda image: image.rotate(0, translate=(4, 0)),
    "moved 4 both ways": lambda image: image.rotate(0, translate=(-4, 4)),
    "turned 2°": lambda image: image.rotate(2, Image.Resampling.BICUBIC, fillcolor="white"),
}


def parts_in(folder: Path) -> Parts:
    normal, good, bad = (sorted((folder / n).iterdir()) for n in ("normal", "new_good", "new_bad"))
    return normal, good, bad


def solar_cells(kind: str) -> Parts:
    package = find_spec("elpv_dataset")
    assert package and package.origin
    folder, rng = Path(package.origin).with_name("data"), np.random.default_rng(0)
    labels = np.loadtxt(folder / "labels.csv", dtype=str)
    chosen = labels[labels[:, 2] == kind]
    good, bad = (
        [folder / name for name in rng.permutation(chosen[chosen[:, 1] == defective, 0])]
        for defective in ("0.0", "1.0")
    )
    return good[100:300], good[300:360], bad[40:100]  # settings were chosen on the first ones


def scores(detector: PhotoDetector, paths: Paths) -> np.ndarray:
    return detector.score(paths).table["d2"].to_numpy()


def draws(parts: Parts) -> Iterator[tuple[Paths, Paths]]:
    """Good photos to fit and to judge: the first ones, and then random ones."""
    normal, good, _ = parts
    yield normal[:FITTED], good
    pool = normal if len(normal) > FITTED else normal + good
    for seed in range(100, 100 + DRAWS - 1):
        chosen = [pool[i] for i in np.random.default_rng(seed).permutation(len(pool))[:FITTED]]
        yield chosen, [path for path in (good if pool is normal else pool) if path not in chosen]


def detection(sets: dict[str, Parts], kinds: Sequence[str] = FEATURES) -> None:
    header("Parts", "Features", "AUC", "Found", "False alarms", "Fits that warn")
    for (name, parts), features in product(sets.items(), kinds):
        figures, warned = [], 0
        for normal, others in draws(parts):
            detector = PhotoDetector.fit(normal, features)
            good, bad = scores(detector, others), scores(detector, parts[2])
            found, false = ((d2 > detector.limit).mean() for d2 in (bad, good))
            figures.append([sweep_thresholds(good, bad).auc, found, false])
            warned += bool(detector.warnings)
        auc, *rates = np.transpose(figures)
        ranges = (f"{rate.mean():.1%} ({rate.min():.0%}–{rate.max():.0%})" for rate in rates)
        row(name, features, f"{auc.mean():.3f}", *ranges, f"{warned} of {DRAWS}")


def changed_bottles(parts: Parts) -> None:
    header("False alarms among 20 good bottles", *CHANGES)
    normal, good, _ = parts
    images = [Image.open(path).convert("RGB") for path in good]
    for features in FEATURES:
        detector, counts = PhotoDetector.fit(normal, features), []
        for change in CHANGES.values():
            d2 = np.array([detector.heat_map(change(image))[1].max() for image in images])
            counts.append((d2 > detector.limit).sum())
        row(features, *counts)


def _timed(method: str, paths: Paths) -> tuple[float, float, float]:
    """Fit on 30 photos and judge 100: seconds, seconds of CPU, and the process's peak in MB."""
    if method == "PyTorch":
        from tools.benchmarks.torch_photos import fit_and_score
    start, cpu = time.perf_counter(), time.process_time()
    if method == "PyTorch":
        fit_and_score(paths[:FITTED], paths[FITTED:])
    else:
        PhotoDetector.fit(paths[:FITTED], method).score(paths[FITTED:])
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    status = Path("/proc/self/status")  # Linux only
    words = status.read_text(encoding="utf-8").split() if status.exists() else ["VmHWM:", "nan"]
    return seconds, cpu, float(words[words.index("VmHWM:") + 1]) / 1e3


def speed(parts: Parts) -> None:
    header("Fit 30 photos and judge 100", "Time", "CPU time", "Peak memory")
    for method in (*FEATURES, "PyTorch") if find_spec("transformers") else FEATURES:
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            seconds, cpu, megabytes = fresh.apply(_timed, (method, parts[0][: FITTED + 100]))
        row(method, duration(seconds), duration(cpu), f"{megabytes:.0f} MB")


def main(folder: str = "", *tables: str) -> None:
    if not folder:
        print(__doc__)
        return
    sets = {name: parts_in(Path(folder, name)) for name in ("bottles", "toys")}
    if find_spec("elpv_dataset"):
        sets |= {f"solar cells, {kind}": solar_cells(kind) for kind in ("mono", "poly")}
    if not tables or "detection" in tables:
        detection(sets)
    if not tables or "changes" in tables:
        changed_bottles(sets["bottles"])
    if not tables or "speed" in tables:
        speed(sets["bottles"])


if __name__ == "__main__":
    main(*sys.argv[1:])
