"""Open JupyterLab on the first lesson."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from helpers import text
from helpers.launch.folder import PRIVATE
from helpers.launch.merge import keep_still_pictures
from helpers.text import tell, tr

FIRST_LESSON = "notebooks/00_welcome.ipynb"
SETTINGS = Path(__file__).with_name("lab_settings")  # no pop-ups, rendered help, labelled tabs
OWN_SETTINGS = Path(PRIVATE, "lab_settings")  # their copy in the folder, in its language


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


def write_settings(folder: Path) -> None:
    """Our settings, with the menus and the tabs' labels in the language that is in use."""
    overrides = json.loads((SETTINGS / "overrides.json").read_bytes())
    locale = "ja_JP" if text.language == "ja" else "en"
    overrides["@jupyterlab/translation-extension:plugin"] = {"locale": locale}
    style = (SETTINGS / "custom.css").read_text(encoding="utf-8")
    labels = {"Lesson": tr("Lesson"), "Exercises": tr("Exercises"), "Solutions": tr("Solutions")}
    for english, label in labels.items():
        style = style.replace(f'"{english}"', f'"{label}"')
    (folder / OWN_SETTINGS).mkdir(parents=True, exist_ok=True)
    (folder / OWN_SETTINGS / "overrides.json").write_text(json.dumps(overrides), encoding="utf-8")
    (folder / OWN_SETTINGS / "custom.css").write_text(style, encoding="utf-8")


def lab_arguments(folder: Path, extra: list[str]) -> list[str]:
    """JupyterLab's command line. An option that the user gives replaces ours."""
    ours = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.tornado_settings=static_custom_path={folder / OWN_SETTINGS}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        f"--LabApp.app_settings_dir={folder / OWN_SETTINGS}",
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
    write_settings(folder)
    tell("Opening JupyterLab. Keep this window open while you work.")
    sys.stdout.flush()
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, extra))
