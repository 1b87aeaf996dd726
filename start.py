"""Set up the workbook in the folder .venv, then open it. Try `python start.py --help`."""

import json
import sys
from pathlib import Path

from helpers.launch.language import choose_language

ROOT = Path(__file__).resolve().parent
# Babel is not installed yet, so tools.notebooks copies this file's messages out of the catalogue.
JAPANESE = ROOT / "ja" / "start.json"


def tr(message: str, **values: object) -> str:
    if choose_language(sys.argv[1:], ROOT / "my_workbook") == "ja" and JAPANESE.exists():
        message = json.loads(JAPANESE.read_bytes()).get(message, message)
    encoding = sys.stdout.encoding or "utf-8"
    return message.format(**values).encode(encoding, "replace").decode(encoding)


# Keep this file readable by Python 3.6, or an old Python never gets to this message.
if sys.version_info < (3, 11):
    sys.exit(
        tr(
            "MT Workbook needs Python 3.11 or newer, and this is Python {version}.\n"
            "Install a newer one from https://www.python.org/downloads/ and try again.",
            version=sys.version.split()[0],
        )
    )

import contextlib
import os
import signal
import subprocess
import tomllib
import venv

from helpers.launch.lock import wait_for_lock

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"


def usage() -> str:
    return tr("""Sets up the workbook in the folder .venv, then opens it.

python start.py                  update your own copy, my_workbook, and open lesson 00 in it
python start.py --copy-only      update it, and stop
python start.py --from FOLDER    first bring in your work from an older copy of the workbook
python start.py --language ja    switch it to Japanese (en: English), and keep your answers
python start.py edit             open the originals, to change the course
python start.py test             run all tests

Other options go to JupyterLab, or after `test` to pytest.""")


def install_failed() -> str:
    return tr(
        "The install failed; the cause is above. Check the internet connection and run this again."
        "\nFor proxies and rooms without internet, see docs/troubleshooting.md."
    )


def succeeds(*arguments: str, quiet: bool = False) -> bool:
    """Run the Python in .venv."""
    with contextlib.suppress(OSError):
        return subprocess.run([PYTHON, *arguments], cwd=ROOT, capture_output=quiet).returncode == 0
    return False


def wanted_packages() -> str:
    """All that decides what is installed. Comments and the settings of tools do not."""
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8-sig").splitlines()
    packages = [line.partition("#")[0].strip() for line in lines]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8-sig"))["project"]
    extras = [project.get("scripts"), project.get("optional-dependencies")]
    return ascii([sorted(filter(None, packages)), extras])


def install(stamp_name: str, *packages: str) -> bool:
    """Install packages, unless the stamp shows that this was done for today's requirements."""
    stamp, wanted = VENV / stamp_name, wanted_packages().encode()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return True
    print(tr("Installing. This happens once and can take a few minutes."), flush=True)
    if not (succeeds("-c", "import pip", quiet=True) or succeeds("-m", "ensurepip", quiet=True)):
        sys.exit(tr("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv"))
    offline = ["--no-index", "--find-links", "wheels"] if (ROOT / "wheels").is_dir() else []
    pip = ["-m", "pip", "install", "--disable-pip-version-check", *offline]
    uv = ["-m", "uv", "pip", "install", "--quiet", "--python", str(PYTHON), *offline]
    # uv is several times faster, but only pip knows a company's pip settings.
    if not (succeeds(*pip, "--quiet", "uv") and succeeds(*uv, *packages)):
        print(tr("Trying again with pip."), flush=True)
        if not succeeds(*pip, *packages):
            return False
    # A relative path survives a move, and Python 3.11 on Windows misreads a Japanese one.
    for link in VENV.glob("**/site-packages/*mt_workbook.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")
    stamp.write_bytes(wanted)
    return True


def set_up(for_tests: bool = False) -> None:
    if UNFINISHED.exists() or not succeeds("-c", "", quiet=True):
        print(tr("Making the folder .venv for the workbook's own Python."), flush=True)
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
        UNFINISHED.touch()
    if not install("installed", "-r", "requirements.txt"):
        if for_tests or not (VENV / "installed").exists():
            sys.exit(install_failed())
        print(tr("The new packages could not be installed, so some lessons may not run yet."))
        print(tr("Start again when you have an internet connection."), flush=True)
    UNFINISHED.unlink(missing_ok=True)
    if for_tests and not install("installed-for-tests", "-e", ".[test]"):
        sys.exit(install_failed())


def main(arguments: "list[str]") -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(usage())
        return 0
    testing = arguments[:1] == ["test"]
    try:
        with (ROOT / ".start.lock").open("ab") as lock:
            wait_for_lock(lock, tr("Waiting for the start in another window."))
            set_up(for_tests=testing)
    except OSError as error:
        sys.exit(
            tr(
                "Cannot write to {path}: {reason}. "
                "Copy the workbook to a folder of your own, and start it there.",
                path=ROOT,
                reason=error.strerror,
            )
        )
    if testing:
        os.chdir(ROOT)
        command = ["-m", "tools.run_tests", *arguments[1:]]
    else:
        command = ["-P", "-m", "helpers.launch.command", *arguments]
    # Python skips the link from .venv to this folder if iCloud has marked it as hidden.
    paths = [str(ROOT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *command])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for JupyterLab to answer
    return subprocess.call([PYTHON, *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(tr("Stopped. Run the same command again to carry on."))
