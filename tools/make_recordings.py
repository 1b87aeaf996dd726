"""Make lesson 11's recordings of a made-up pump: python -m tools.make_recordings"""

import numpy as np
import soundfile

from helpers.data.datasets import DATA

RATE = 12_000
VANES = 6
KNOCKS_PER_TURN = 3.58  # how often a ball passes one spot of the bearing's outer ring
RINGS_AT = 2200  # Hz: the housing's resonance

# name: seconds, turns per second, the mounting's gain (dB), other machines' hum (dB), wear
RECORDINGS = {
    "monday": (10, 24.6, 0, 0, 0),
    "monday_later": (5, 24.6, 0, 0, 0),
    "worn": (5, 24.6, 0, 0, 1),
    "fast": (10, 29.5, 0, 0, 0),
    "tuesday": (4, 24.6, -0.6, 2.5, 0),
    "wednesday": (4, 24.6, 0.7, 1, 0),
    "thursday": (4, 24.6, 0.3, 4.5, 0),
    "friday": (4, 24.6, 0.5, 4, 0),
}


def noise(rng: np.random.Generator, samples: int, middle: float, octaves: float) -> np.ndarray:
    """Noise of RMS 1, strongest at `middle` Hz, and falling away on both sides."""
    frequencies = np.fft.rfftfreq(samples, 1 / RATE).clip(1)
    shape = 1 / (1 + (np.log2(frequencies / middle) / octaves) ** 4)
    shaped = np.fft.irfft(np.fft.rfft(rng.normal(size=samples)) * shape, samples)
    return shaped / shaped.std()


def knocks(rng: np.random.Generator, samples: int, speed: float) -> np.ndarray:
    """Each ball that rolls over a pit makes the housing ring. The balls slip a little."""
    times = np.cumsum(rng.normal(1, 0.01, samples) / (KNOCKS_PER_TURN * speed))
    places = (times[times < samples / RATE] * RATE).astype(int)
    hits = np.zeros(samples)
    hits[places] = rng.lognormal(0, 0.25, len(places))
    t = np.arange(120) / RATE
    return np.convolve(hits, np.exp(-t / 0.0009) * np.sin(2 * np.pi * RINGS_AT * t))[:samples]


def pump(
    rng: np.random.Generator, seconds: int, speed: float, gain: float, hum: float, wear: float
) -> np.ndarray:
    samples, effort = seconds * RATE, (speed / 24.6) ** 2  # forces grow with the speed squared
    angle = 2 * np.pi * speed * np.arange(samples) / RATE
    signal = np.zeros(samples)
    for order, amplitude in [(1, 0.1), (2, 0.02), (VANES, 0.03), (2 * VANES, 0.015)]:
        load = 1 + 0.08 * noise(rng, samples, 9, 0.7)  # no real machine runs perfectly evenly
        signal += effort * load * amplitude * np.sin(order * angle + rng.uniform(0, 2 * np.pi))
    signal += effort * 0.022 * noise(rng, samples, 400, 2.2)  # the flow
    signal += 0.008 * 10 ** (hum / 20) * noise(rng, samples, 1000, 0.45)  # the machines next door
    signal += 0.002 * rng.normal(size=samples)  # the sensor's own noise
    signal += wear * 0.1 * knocks(rng, samples, speed)
    return signal * 10 ** (gain / 20)


def main() -> None:
    (DATA / "pump").mkdir(exist_ok=True)
    for seed, (name, settings) in enumerate(RECORDINGS.items()):
        signal = pump(np.random.default_rng(seed), *settings)
        soundfile.write(DATA / "pump" / f"{name}.wav", signal, RATE, "PCM_16")


if __name__ == "__main__":
    main()
