"""Set up the workbook in the folder .venv, then open it.

python start.py [JupyterLab options]    open lesson 00
python start.py test [pytest options]   run all tests
"""

import sys

# Keep this file readable by Python 3.6, or an old Python never gets to this message.
if sys.version_info < (3, 11):
    sys.exit(
        f"MT Workbook needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.\n"
        "Install a newer one from https://www.python.org/downloads/ and try again."
    )

import contextlib
import os
import signal
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"


def succeeds(*arguments: str, quiet: bool = False) -> bool:
    """Run the Python in .venv."""
    with contextlib.suppress(OSError):
        return subprocess.run([PYTHON, *arguments], cwd=ROOT, capture_output=quiet).returncode == 0
    return False


def install(stamp_name: str, *packages: str) -> None:
    """Install packages, unless the stamp shows that this was done for today's requirements."""
    stamp = VENV / stamp_name
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing. This happens once and can take a few minutes.", flush=True)
    if not (succeeds("-c", "import pip", quiet=True) or succeeds("-m", "ensurepip", quiet=True)):
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")
    offline = ["--no-index", "--find-links", "wheels"] if (ROOT / "wheels").is_dir() else []
    pip = ["-m", "pip", "install", "--disable-pip-version-check", *offline]
    uv = ["-m", "uv", "pip", "install", "--quiet", "--python", str(PYTHON), *offline]
    # uv is several times faster, but only pip knows a company's pip settings.
    if not (succeeds(*pip, "--quiet", "uv") and succeeds(*uv, *packages)):
        print("Trying again with pip.", flush=True)
        if not succeeds(*pip, *packages):
            sys.exit(
                "The install failed; the cause is above. Check the internet connection and run "
                "this again.\nFor proxies and rooms without internet: docs/troubleshooting.md"
            )
    # A relative path survives a move, and Python 3.11 on Windows misreads a Japanese one.
    for link in VENV.glob("**/site-packages/*mt_workbook.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")
    stamp.write_bytes(wanted)


def set_up() -> None:
    if UNFINISHED.exists() or not succeeds("-c", "", quiet=True):
        print("Making the folder .venv for the workbook's own Python.", flush=True)
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
        UNFINISHED.touch()
    install("installed", "-r", "requirements.txt")
    UNFINISHED.unlink(missing_ok=True)


def main(arguments: "list[str]") -> int:
    set_up()
    if arguments[:1] == ["test"]:
        install("installed-for-tests", "-e", ".[test]")
        command = ["-m", "tools.run_tests", *arguments[1:]]
    else:
        if not all((ROOT / "exercises" / p.name).exists() for p in ROOT.glob("solutions/??_*")):
            succeeds("-m", "tools.notebooks", "restore")
        command = ["-m", "helpers.launch.lab", *arguments]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *command])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for JupyterLab to answer
    return subprocess.call([PYTHON, *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to carry on.")
