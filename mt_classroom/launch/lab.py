"""Open JupyterLab on the first lesson, or lead to the one that has the folder open."""

import json
import os
import shutil
import sys
import webbrowser
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from helpers import text
from helpers.text import tell, tr
from mt_classroom.launch.folder import PRIVATE
from mt_classroom.launch.lock import try_lock, wait_until

FIRST_LESSON = "notebooks/00_welcome.ipynb"
SETTINGS = Path(__file__).with_name("lab_settings")  # no pop-ups, rendered help, labelled tabs
OWN_SETTINGS = Path(PRIVATE, "lab_settings")  # their copy in the folder, in its language
SPACE_FONT = "wide_space.ttf"
OPEN_LOCK = Path(PRIVATE, "open.lock")  # JupyterLab's own process holds it, so it is never stale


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
    (folder / OWN_SETTINGS / "overrides.json").write_text(json.dumps(overrides), encoding="utf-8")
    (folder / OWN_SETTINGS / "custom.css").write_text(style, encoding="utf-8")
    shutil.copyfile(SETTINGS / SPACE_FONT, folder / OWN_SETTINGS / SPACE_FONT)


def lab_arguments(folder: Path, extra: list[str]) -> list[str]:
    """JupyterLab's command line. An option that the user gives replaces ours."""
    ours = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.tornado_settings=static_custom_path={folder / OWN_SETTINGS}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        f"--LabApp.app_settings_dir={folder / OWN_SETTINGS}",
        "--LabApp.custom_css=True",
        f"--ServerApp.contents_manager_class={__package__}.saving.CarefulSaver",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    given = {option.partition("=")[0] for option in extra}
    return [option for option in ours if option.partition("=")[0] not in given] + extra


def running_lab(folder: Path) -> dict[str, Any] | None:
    """Jupyter's record of this user's server for the folder, however it was started."""
    from jupyter_server.serverapp import list_running_servers

    without_proxy = build_opener(ProxyHandler({}))
    for lab in list_running_servers():
        # A killed server leaves its record behind, so ask whether it answers to its token.
        page = f"api/status?token={lab['token']}" if lab["token"] else "api"
        with suppress(OSError, HTTPException):
            if folder.samefile(lab["root_dir"]):
                without_proxy.open(lab["url"] + page, timeout=5).close()
                return lab
    return None


def open_lab(folder: Path, extra: list[str]) -> None:
    from jupyter_core.paths import jupyter_runtime_dir
    from jupyterlab.labapp import LabApp

    (folder / OWN_SETTINGS).mkdir(parents=True, exist_ok=True)
    with (folder / OPEN_LOCK).open("ab") as lock:
        busy = tr(
            "Waiting for the JupyterLab that has this folder open. "
            "If it belongs to another user or computer, stop it there."
        )
        lab = wait_until(lambda: running_lab(folder) or try_lock(lock), busy)
        if not isinstance(lab, dict):
            os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, not an older one
            os.environ["PYTHONSTARTUP"] = str(SETTINGS / "kernel_start.py")
            write_settings(folder)
            tell("Opening JupyterLab. Keep this window open while you work.")
            sys.stdout.flush()
            LabApp.launch_instance(lab_arguments(folder, extra))
            return
    tell(
        "JupyterLab is already open for this folder. If you still have its tab, go on there.\n"
        "To stop it, choose File → Shut Down. Its address is {address}",
        address=f"{lab['url']}lab?token={lab['token']}",
    )
    if "--no-browser" not in extra:  # this page keeps the token off the browser's command line
        webbrowser.open(Path(jupyter_runtime_dir(), f"jpserver-{lab['pid']}-open.html").as_uri())
