"""Open JupyterLab on the first lesson."""

import os
import sys
from pathlib import Path
from typing import Any

from helpers.launch.merge import keep_still_pictures
from helpers.text import say, tr

FIRST_LESSON = "notebooks/00_welcome.ipynb"
SETTINGS = Path(__file__).with_name("lab_settings")  # no pop-ups, rendered help, labelled tabs


def split_options(words: list[str]) -> tuple[list[str], list[str]]:
    """JupyterLab's options with their values, and the other words."""
    options, names, rest = [], [], iter(words)
    for word in rest:
        if not word.startswith("-"):
            names.append(word)
            continue
        from jupyterlab.labapp import LabApp  # slow, so only when there are options

        name = word.lstrip("-").partition("=")[0]
        if name not in LabApp.flags and name not in LabApp.aliases and "." not in name:
            sys.exit(tr("{option} is not an option. Try --help.", option=word))
        needs_value = name not in LabApp.flags and "=" not in word
        options.append(f"{word}={next(rest, '')}" if needs_value else word)
    return options, names


def lab_arguments(folder: Path, extra: list[str]) -> list[str]:
    """JupyterLab's command line. An option that the user gives replaces ours."""
    ours = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.tornado_settings=static_custom_path={SETTINGS}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        "--LabApp.custom_css=True",
        "--ContentsManager.pre_save_hook=helpers.launch.lab.before_saving",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    given = {option.partition("=")[0] for option in extra}
    return [option for option in ours if option.partition("=")[0] not in given] + extra


def before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        keep_still_pictures(model["content"])


def open_lab(folder: Path, extra: list[str]) -> None:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # use this Python's kernel, not an older one
    say(tr("Opening JupyterLab. Keep this window open while you work."))
    sys.stdout.flush()
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, extra))
