"""Read a recording of sound or vibration. soundfile knows every kind of WAV file."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from helpers.text import refusal, tell, tr
from mt_toolkit.paths import existing

MOST_IN_MEMORY = 64_000_000  # samples of all channels together: 256 MB


class LongRecording:
    """Stands in for an array that would fill the memory. `signal[a:b]` reads that part."""

    dtype = np.dtype(np.float32)

    def __init__(self, path: Path, samples: int, channels: int) -> None:
        self.path = path.resolve()
        self.shape = (samples,) if channels == 1 else (samples, channels)
        self.ndim = len(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Any:
        rows, *channels = key if isinstance(key, tuple) else (key,)
        if not isinstance(rows, slice) or (rows.step or 1) < 0:
            return self[:][key]
        try:
            part, _ = soundfile.read(
                self.path, start=rows.start or 0, stop=rows.stop, dtype="float32"
            )
        except soundfile.LibsndfileError:
            raise _unreadable(self.path) from None
        return part[:: rows.step, *channels]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self[:], dtype)

    def __repr__(self) -> str:
        return tr("A long recording of shape {shape}. Take a part: signal[a:b].", shape=self.shape)


def read_recording(path: str | Path) -> tuple[Any, int]:
    """The signal, and its samples per second. Full scale is ±1, however many bits the file has.

    The signal has the shape (samples,), or (samples, channels) if there are several.
    """
    path = existing(path)
    try:
        info = soundfile.info(path)
    except (soundfile.LibsndfileError, TypeError):  # the second is for a .raw file
        raise _unreadable(path) from None
    if info.frames == 0:
        raise refusal(
            "{name} holds no sound, or its recorder never finished the file. Stop the recording "
            "properly, and copy it again.",
            name=path.name,
        )

    signal: Any = LongRecording(path, info.frames, info.channels)
    if info.frames * info.channels <= MOST_IN_MEMORY:
        signal = signal[:]
    # libsndfile's log tells where the header promises more data than the file has.
    if re.search(r"^data *: \d+ \(should be", info.extra_info, re.MULTILINE):
        tell(
            "{name} may have been cut off. The {seconds:.1f} s that it holds were read.",
            name=path.name,
            seconds=info.duration,
        )
    if _is_clipped(signal):
        tell(
            "{name} is clipped: it was too loud for the recorder, and its peaks are cut off. That "
            "can hide a fault, or look like one. Record again with a lower gain.",
            name=path.name,
        )
    return signal, info.samplerate


def _unreadable(path: Path) -> ValueError:
    return refusal(
        "Cannot read {name} as sound. It is damaged, locked by another program, or not a WAV "
        "file. Convert a phone's .m4a file to WAV with an audio editor: a new name is not enough. "
        "For a CSV or Excel file, use read_table.",
        name=path.name,
    )


def _is_clipped(signal: Any) -> bool:
    """Does one sample in a thousand sit at full scale? Pieces from all along it are enough."""
    starts = range(0, len(signal), max(len(signal) // 50, 5000))
    sizes = abs(np.concatenate([signal[start : start + 5000] for start in starts]))
    highest = sizes.max()
    return bool(0.99 < highest <= 1 and np.mean(sizes >= min(highest, 0.9999)) > 0.001)
