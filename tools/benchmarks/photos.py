"""PhotoDetector on real photos: what it finds, its false alarms, its time and its memory.

python -m tools.benchmarks.photos FOLDER

FOLDER holds bottles/normal, bottles/new_good and bottles/new_bad: the bottles of MVTec AD. The
solar cells need `pip install elpv-dataset`, and the comparison needs `pip install torch`.
"""

import multiprocessing
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from helpers.monitor.photos.detector import PhotoDetector
from helpers.mt.thresholds import sweep_thresholds
from tools.benchmarks.timing import duration, header, row

Paths = list[Path]
Parts = tuple[Paths, dict[str, tuple[Paths, Paths]]]  # to fit; and good and bad ones to judge
FEATURES = ("edges", "resnet")
CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "as taken": lambda image: image,
    "10% darker": lambda image: image.point(lambda value: 0.9 * value),
    "10% brighter": lambda image: image.point(lambda value: 1.1 * value),
    "moved 4 pixels": lambda image: image.rotate(0, translate=(4, 0)),
    "moved 4 both ways": lambda image: image.rotate(0, translate=(-4, 4)),
    "turned 2°": lambda image: image.rotate(2, Image.Resampling.BICUBIC, fillcolor="white"),
}


def bottles(folder: Path) -> Parts:
    normal, good, bad = (
        sorted((folder / "bottles" / name).iterdir()) for name in ("normal", "new_good", "new_bad")
    )
    return normal, {"all": (good, bad), "set aside": (good, bad[::2])}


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
    if kind == "poly":
        return good[:200], {"set aside": (good[200:], bad)}
    return good[:200], {
        "used for tuning": (good[201::2], bad[1::2]),
        "set aside": (good[200::2], bad[::2]),
    }


def scores(detector: PhotoDetector, paths: Paths) -> np.ndarray:
    return detector.score(paths).table["d2"].to_numpy()


def detection(sets: dict[str, Parts]) -> None:
    header("Parts", "Features", "Judged (good, bad)", "AUC", "False alarms", "Found")
    for name, (normal, groups) in sets.items():
        for features in FEATURES:
            detector = PhotoDetector.fit(normal, features)
            for group, paths in groups.items():
                good, bad = (scores(detector, part) for part in paths)
                auc = f"{sweep_thresholds(good, bad).auc:.3f}"
                rates = (f"{(part > detector.limit).mean():.1%}" for part in (good, bad))
                row(name, features, f"{group} ({len(good)}, {len(bad)})", auc, *rates)


def changed_bottles(parts: Parts) -> None:
    header("False alarms among 20 good bottles", *CHANGES)
    normal, groups = parts
    images = [Image.open(path).convert("RGB") for path in groups["all"][0]]
    for features in FEATURES:
        detector, counts = PhotoDetector.fit(normal, features), []
        for change in CHANGES.values():
            d2 = np.array([detector.heat_map(change(image))[1].max() for image in images])
            counts.append((d2 > detector.limit).sum())
        row(features, *counts)


def few_photos(sets: dict[str, Parts], draws: int = 4) -> None:
    header("Parts", "Features", "Good photos fitted", "False alarms: mean", "Worst draw", "Found")
    for name, (normal, groups) in sets.items():
        good, bad = groups["set aside"]
        for features, count in [(features, count) for features in FEATURES for count in (20, 50)]:
            rates = []
            for start in range(0, 50 * draws, 50):
                detector = PhotoDetector.fit(normal[start : start + count], features)
                others = (good + normal[:start] + normal[start + count :])[:80]
                rates.append(
                    [(scores(detector, x) > detector.limit).mean() for x in (others, bad[:32])]
                )
            alarms, found = np.transpose(rates)
            figures = (f"{rate:.1%}" for rate in (alarms.mean(), alarms.max(), found.mean()))
            row(name, features, count, *figures)


def _timed(method: str, paths: Paths) -> tuple[float, float, float]:
    """Fit on 200 photos and judge 100: seconds, seconds of CPU, and the process's peak in MB."""
    if method == "PyTorch":
        from tools.benchmarks.torch_photos import fit_and_score
    start, cpu = time.perf_counter(), time.process_time()
    if method == "PyTorch":
        fit_and_score(paths[:200], paths[200:])
    else:
        PhotoDetector.fit(paths[:200], method).score(paths[200:])
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    status = Path("/proc/self/status")  # Linux only
    words = status.read_text(encoding="utf-8").split() if status.exists() else ["VmHWM:", "nan"]
    return seconds, cpu, float(words[words.index("VmHWM:") + 1]) / 1e3


def as_phone_photos(paths: Paths, folder: Path) -> Paths:
    """12 megapixels, with a sensor's noise, which is what makes such files large and slow."""
    noise = np.random.default_rng(0).integers(0, 9, (3000, 4000, 3), np.uint8)
    for number, path in enumerate(paths):
        large = Image.open(path).point(lambda value: 0.9 * value).resize((4000, 3000), 2)
        Image.fromarray(np.asarray(large) + noise).save(folder / f"{number}.jpg", quality=90)
    return [folder / f"{number}.jpg" for number in range(len(paths))]


def speed(parts: Parts) -> None:
    header("300 photos", "Method", "Time", "CPU time", "Peak memory")
    normal, groups = parts
    paths = (normal + groups["all"][0] + groups["all"][1] + normal)[:300]
    methods = (*FEATURES, "PyTorch") if find_spec("torch") else FEATURES
    folder = Path(tempfile.mkdtemp())
    try:
        sizes = {"320 × 320": paths, "12-megapixel JPEG": as_phone_photos(paths, folder)}
        for size, files in sizes.items():
            for method in methods:
                with multiprocessing.get_context("spawn").Pool(1) as fresh:
                    seconds, cpu, megabytes = fresh.apply(_timed, (method, files))
                row(size, method, duration(seconds), duration(cpu), f"{megabytes:.0f} MB")
    finally:
        shutil.rmtree(folder)


def main(folder: str = "") -> None:
    if not folder:
        print(__doc__)
        return
    sets = {"bottles": bottles(Path(folder))}
    if find_spec("elpv_dataset"):
        sets |= {f"solar cells, {kind}": solar_cells(kind) for kind in ("mono", "poly")}
    detection(sets)
    changed_bottles(sets["bottles"])
    few_photos(sets)
    speed(sets["bottles"])


if __name__ == "__main__":
    main(*sys.argv[1:])
