"""From the files of healthy recordings and a new one to a report, with each slip caught."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from helpers.data.datasets import DATA
from helpers.text import quoted, refusal, tell
from mt_toolkit.logs.baseline import Baseline
from mt_toolkit.logs.frames import find_columns
from mt_toolkit.logs.model.tuning import FEWEST_ROWS
from mt_toolkit.paths import as_path, existing
from mt_toolkit.reports.report import Report
from mt_toolkit.sound.channels import is_clock
from mt_toolkit.sound.files import read_recording
from mt_toolkit.sound.waveforms import bands_of, waveform_features
from mt_toolkit.tables import read_table
from mt_toolkit.tables.folder import table_files

TABLES = (".csv", ".tsv", ".txt", ".dat", ".log", ".xlsx", ".xls")
GAIN_DB = 0.5  # all bands together move by about this much from one recording to the next
UNLIKE_DB = 6  # twice the amplitude in some band: more than days differ by


def compare_recordings(
    healthy: Any,
    new: str | Path,
    columns: Any = None,
    sample_rate: float | None = None,
    frame_seconds: float | None = None,
    false_alarm_rate: float = 0.01,
) -> Report:
    """Fit a baseline on a healthy file, a list or a folder, and judge each frame of a new file.

    `columns` and `sample_rate` are for CSV and Excel files. A WAV file needs neither.
    """
    paths = _paths(healthy, new)
    tables = [_frames_of(path, columns, sample_rate, frame_seconds) for path in paths]
    for path, table in zip(paths, tables, strict=True):
        if set(table) != set(tables[0]):
            raise refusal(
                "{name} and {first} have different sample rates or channels, so they cannot be "
                "compared. Record both with the same device and settings. Only one of them has "
                "{names}.",
                name=path.name,
                first=paths[0].name,
                names=quoted(sorted(set(table) ^ set(tables[0])), 4),
            )
    if len({path.suffix.lower() in TABLES for path in paths}) > 1:
        tell(
            "Some files are sound files, and some are tables. A sound file runs from −1 to 1. If "
            "the tables are in another unit, even a healthy machine will alarm."
        )
    normal = pd.concat(tables[:-1])
    normal.attrs["sources"] = [str(path) for path in paths[:-1]]
    tables[-1].attrs["sources"] = [str(paths[-1])]
    if len(normal.drop_duplicates()) < FEWEST_ROWS:
        raise refusal(
            "The healthy recordings are too short, or silent. They must give at least {fewest} "
            "different frames, and a few hundred are better.",
            fewest=FEWEST_ROWS,
        )
    report = _baseline_of(tables[:-1], normal, false_alarm_rate).score(tables[-1])
    report.found.notes.clear()  # a recording needs no earlier rows
    if (report.table["verdict"] != "normal").mean() > 0.5:
        _tell_of_gain(normal, tables[-1])
    return report


def _baseline_of(tables: list[pd.DataFrame], normal: pd.DataFrame, rate: float) -> Baseline:
    """Recordings that sound clearly unlike, as at another speed, get a unit space each."""
    levels = [table[bands_of(table)].median() for table in tables]
    are_alike = [[abs(a - b).max() < UNLIKE_DB for a in levels] for b in levels]
    _, kinds = connected_components(np.array(are_alike))
    kind_of_row = np.repeat(kinds, [len(table) for table in tables])
    if np.bincount(kind_of_row).min() < FEWEST_ROWS:
        kind_of_row[:] = 0
    baseline = Baseline.fit(normal.assign(kind=kind_of_row), rate, by="kind")
    is_band = np.isin([role.name for role in baseline.causes if role.in_distance], bands_of(normal))
    gain = GAIN_DB**2 * np.outer(is_band, is_band)
    for state in baseline.machine.states:
        state.product = None  # a new frame goes to the kind that is nearest
        for i in range(0, len(state.spaces), 2):  # rows and averages
            state.spaces[i] = replace(state.spaces[i], covariance=state.spaces[i].covariance + gain)
    return replace(baseline, roles=baseline.roles[:-1])


def _paths(healthy: Any, new: Any) -> list[Path]:
    """The healthy files, and then the new one."""
    names = [*healthy, new] if isinstance(healthy, list | tuple) else [healthy, new]
    if len(names) < 2 or not all(isinstance(name, str | Path) for name in names):
        raise refusal(
            "Give a list of healthy files and one new file, each in quotes, such as "
            '["monday.wav", "tuesday.wav"] and "today.wav".'
        )
    paths = [as_path(name) for name in names]
    paths = [*(file for path in paths[:-1] for file in _files_at(path)), existing(paths[-1])]
    if paths[-1].is_dir():
        raise refusal("{name} is a folder. Give one new recording to judge.", name=paths[-1].name)
    if len({path.is_relative_to(DATA) for path in paths}) > 1:
        raise refusal(
            "Some files are yours, and some are still the examples. Replace all the examples."
        )
    if paths[-1].resolve() in [path.resolve() for path in paths[:-1]]:
        raise refusal(
            "{name} is both a healthy file and the new one, so it would always look normal. Judge "
            "a file that is not in the baseline.",
            name=paths[-1].name,
        )
    return paths


def _files_at(path: Path) -> list[Path]:
    """A folder stands for the recordings in it: its sound files or, with none, its tables."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix.lower() == ".wav") or table_files(
        path
    )


def _frames_of(path: Path, columns: Any, rate: Any, frame_seconds: Any) -> pd.DataFrame:
    if path.suffix.lower() in TABLES:
        signal = read_table(path)
        if chosen := find_columns(columns, signal):
            signal = signal[[name for name in signal if name in chosen or is_clock(signal[name])]]
    else:
        signal, own_rate = read_recording(path)
        if columns or rate not in (None, own_rate):
            raise refusal(
                "{name} is a sound file, with its own channels and {rate} samples per second. Set "
                "the columns and the sample rate to None.",
                name=path.name,
                rate=own_rate,
            )
        rate = own_rate
    try:
        table = waveform_features(signal, rate, frame_seconds)
    except ValueError as error:
        raise refusal("{name}: {problem}", name=path.name, problem=error) from None
    tell(  # the seconds show up a wrong sample rate
        "{name}: {frames:,} frames, from 0 to {last:,.1f} seconds.",
        name=path.name,
        frames=len(table),
        last=table.index[-1],
    )
    return table


def _tell_of_gain(normal: pd.DataFrame, new: pd.DataFrame) -> None:
    """Another gain moves every band alike. So can a real change, so the verdicts stand."""
    rise = (new.median() - normal.median())[bands_of(normal)].dropna()
    if len(rise) > 0 and np.ptp(rise) < abs(rise.mean()) / 2:
        tell(
            "Every band has moved by about {rise:+.0f} dB. Before you blame the machine, check "
            "the recorder's gain, the sensor's place, and the machine's speed.",
            rise=rise.mean(),
        )
