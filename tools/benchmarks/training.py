"""VAE training against PyTorch. Each run is a new process, so they share no threads."""

import importlib.util
import statistics
import subprocess
import sys

from tools.benchmarks.timing import duration, header, row

PROGRAM = """
from time import perf_counter
from helpers import load_digits
images = load_digits("fit")[0][:{n}]
start = perf_counter()
{load}
train(images[:128], {latent}, 1, 128)  # PyTorch imports more on its first step
ready = perf_counter()
train(images, {latent}, {epochs}, 128)
print(perf_counter() - start, perf_counter() - ready)
"""
OURS = "from helpers import VAE; train = lambda x, latent, *rest: VAE(latent).fit(x, *rest)"
TORCH = "from tools.benchmarks.torch_vae import train"


def main() -> None:
    if not importlib.util.find_spec("torch"):
        print("\nThe training benchmark needs PyTorch: pip install torch")
        return
    header("VAE training", "Ours", "PyTorch", "Speed-up")
    for n, latent, epochs in [(1800, 64, 30), (1800, 8, 60), (16_000, 2, 12)]:
        runs: dict[str, list[list[float]]] = {OURS: [], TORCH: []}
        for load in [OURS, TORCH] * 3:
            code = PROGRAM.format(n=n, latent=latent, epochs=epochs, load=load)
            times = subprocess.check_output([sys.executable, "-c", code]).split()
            runs[load].append([float(time) for time in times])
        for i, kind in enumerate(("with import", "without")):
            ours, torch = (statistics.median(run[i] for run in runs[load]) for load in runs)
            title = f"{n:,} images, latent size {latent}, {epochs} epochs, {kind}"
            row(title, duration(ours), duration(torch), f"{torch / ours:.1f}×")
