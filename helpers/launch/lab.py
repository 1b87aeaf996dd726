"""Open JupyterLab on the first lesson. Both `python start.py` and `mt-workbook` end here."""

import os
import sys
from pathlib import Path

FIRST_LESSON = "notebooks/00_welcome.ipynb"
SETTINGS = Path(__file__).with_name("lab_settings")  # turns off the news pop-up


def lab_arguments(folder: Path, extra: list[str]) -> list[str]:
    """JupyterLab's command line. An option that the user gives replaces ours."""
    ours = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        f"--LabApp.app_settings_dir={SETTINGS}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    given = {option.partition("=")[0] for option in extra}
    return [option for option in ours if option.partition("=")[0] not in given] + extra


def open_lab(folder: Path, extra: list[str]) -> None:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # use this Python's kernel, not an older one
    print("Opening JupyterLab. Keep this window open while you work.", flush=True)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, extra))


if __name__ == "__main__":
    open_lab(Path.cwd(), sys.argv[1:])
