"""Set up the workbook in the folder .venv, then open it. Try `python start.py --help`."""

import json
import sys
from pathlib import Path

from mt_classroom.launch.language import choose_language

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

import ast
import base64
import importlib.util
import os
import shutil
import signal
import ssl
import subprocess
import tomllib
import venv
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from mt_classroom.launch.lock import try_lock, wait_until

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"  # in .venv
UNFINISHED = VENV / "unfinished"
PATIENCE = 10  # seconds without a word, from us or from the server of packages
ROOM_NEEDED = 1_000_000_000  # bytes, for the packages and their downloads
# uv is several times faster than pip, but does not read pip's settings. These are its names.
FOR_UV = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "timeout": "UV_HTTP_TIMEOUT",
    "retries": "UV_HTTP_RETRIES",
    "proxy": "HTTPS_PROXY",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
}


def usage() -> str:
    return tr("""Sets up the workbook in the folder .venv, then opens it.

python start.py                  update your own copy, my_workbook, and open lesson 00 in it
python start.py --copy-only      update it, and stop
python start.py --from FOLDER    first bring in your work from an older copy of the workbook
python start.py --language ja    switch it to Japanese (en: English), and keep your answers
python start.py edit             open the originals, to change the course
python start.py test             run all tests

Other options go to JupyterLab, or after `test` to pytest.""")


def ask_python(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run the Python in .venv for a moment, and show nothing."""
    variables = os.environ | {"PYTHONIOENCODING": "utf-8", "PIP_QUIET": "0"}
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, env=variables, capture_output=True)


def run_installer(arguments: list[str], variables: dict[str, str]) -> bool:
    """Run pip or uv in .venv, with a sign of life for as long as it takes."""
    command = [str(PYTHON), "-m", *arguments]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | variables) as installer:
        for seconds in count(PATIENCE, PATIENCE):
            with suppress(subprocess.TimeoutExpired):
                installer.wait(PATIENCE)
                break
            print(tr("Still at it, after {seconds} s. Ctrl+C stops.", seconds=seconds), flush=True)
    return installer.returncode == 0


def pip_settings() -> dict[str, str]:
    """What the company has set up for pip, in its files and in variables."""
    listed = ask_python("-m", "pip", "config", "list").stdout.decode().splitlines()
    settings = {}
    for section in ("global.", "install.", ":env:."):  # a later one overrules
        for line in listed:
            if line.startswith(section):
                name, _, value = line.removeprefix(section).partition("=")
                settings[name.replace("default-timeout", "timeout")] = ast.literal_eval(value)
    for name in ("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"):  # pip obeys these too
        if os.environ.get(name):
            settings.setdefault("cert", os.environ[name])
    if (ROOT / "wheels").is_dir():
        settings.update({"no-index": "true", "find-links": "wheels"})
    return settings


def uses_index(settings: dict[str, str]) -> bool:
    return settings.get("no-index", "no").lower() in ("no", "false", "off", "0")


def index_of(settings: dict[str, str]) -> str:
    return settings.get("index-url", "https://pypi.org/simple")


def source_of(settings: dict[str, str]) -> str:
    """Where the packages come from, without the password that an address may hold."""
    if not uses_index(settings):
        return settings.get("find-links", "")
    return urlsplit(index_of(settings)).netloc.rpartition("@")[2] or index_of(settings)


def trusted_certificates(settings: dict[str, str]) -> str:
    """A file of pip's certificates and the system's. Before 24.2, pip ignores the system's."""
    if "cert" in settings:
        return settings["cert"]
    context = ssl.create_default_context()
    for pips_own in VENV.glob(f"{PACKAGES}/pip/_vendor/certifi/cacert.pem"):
        context.load_verify_locations(pips_own)
    file = VENV / "certificates.pem"
    certificates = map(ssl.DER_cert_to_PEM_cert, context.get_ca_certs(binary_form=True))
    file.write_text("".join(certificates), encoding="ascii")
    return str(file)


def ask_index(settings: dict[str, str]) -> None:
    """Ask for one package's page, as pip would. Raises whatever goes wrong."""
    index = urlsplit(index_of(settings))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(trusted_certificates(settings))
    if "client-cert" in settings:
        context.load_cert_chain(settings["client-cert"])
    if {index.hostname, source_of(settings)} & set(settings.get("trusted-host", "").split()):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    proxies = dict.fromkeys(["http", "https"], settings["proxy"]) if "proxy" in settings else None
    opener = build_opener(ProxyHandler(proxies), HTTPSHandler(context=context))
    page = Request(f"{index.scheme}://{source_of(settings)}{index.path.rstrip('/')}/numpy/")
    if index.username:
        login = unquote(f"{index.username}:{index.password or ''}").encode()
        page.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login).decode()}")
    opener.open(page, timeout=PATIENCE).close()


def connection_fault(settings: dict[str, str]) -> str:
    """Why no packages can be downloaded, or nothing if they can."""
    if not uses_index(settings) or not index_of(settings).startswith("http"):
        return ""
    if "cert" in settings and not os.path.exists(settings["cert"]):
        return tr("pip is set to trust {path}, which does not exist.", path=settings["cert"])
    server = source_of(settings)
    try:
        ask_index(settings)
    except HTTPError as error:
        return tr(
            "{server}, or a proxy on the way, refused the download: {reason}. "
            "Ask your IT department for the address and login of the package mirror or proxy.",
            server=server,
            reason=error,
        )
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, ssl.SSLCertVerificationError):
            return tr(
                "The certificate of {server} is not trusted: {reason}. "
                "Ask your IT department for the company's certificate file.",
                server=server,
                reason=reason.verify_message,
            )
        return tr(
            "Cannot reach {server}: {reason}. Check the network and the VPN, "
            "or ask your IT department whether you need a proxy or a package mirror.",
            server=server,
            reason=reason,
        )
    return ""


def run_uv_or_pip(packages: list[str], settings: dict[str, str], has_fault: bool) -> bool:
    options = [] if uses_index(settings) else ["--no-index"]
    options += [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    pip = ["pip", "install", "--disable-pip-version-check", "--no-input", *options]
    for_pip = {"PIP_CERT": trusted_certificates(settings), "PIP_USER": "0"}
    uv = ["uv", "pip", "install", "--quiet", f"--python={PYTHON}", *options]
    if os.name == "nt":
        uv.append("--link-mode=copy")  # OneDrive refuses the hard links that uv would make
    for_uv = {"UV_SYSTEM_CERTS": "true"}
    for name in FOR_UV.keys() & settings.keys():
        for_uv[FOR_UV[name]] = settings[name].strip().replace("\n", " ")
    if has_fault:
        # Still worth one short try: pip may have a login that we do not know.
        # Unlike options, variables also reach the second pip that builds a package.
        for_pip |= dict.fromkeys(["PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT"], str(PATIENCE))
        for_pip["PIP_RETRIES"] = "0"
    elif run_installer([*pip, "--quiet", "uv"], for_pip) and run_installer(uv + packages, for_uv):
        return True
    else:
        print(tr("Trying again with pip."), flush=True)
    return run_installer(pip + packages, for_pip)


def fetch(packages: list[str]) -> str:
    """Install packages. Returns the cause of a failure, or nothing."""
    settings = pip_settings()
    source = source_of(settings)
    print(tr("Installing from {source}. This can take a few minutes.", source=source), flush=True)
    fault = connection_fault(settings)
    if run_uv_or_pip(packages, settings, has_fault=bool(fault)):
        return ""
    if shutil.disk_usage(ROOT).free < ROOM_NEEDED:
        return tr("The disk is nearly full. Make 1 GB of room, and start again.")
    other = tr(
        "The connection is not the cause: see pip's last error above. "
        "A package may be missing from {source}, or not suit this computer.",
        source=source,
    )
    return fault or connection_fault(settings) or other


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
    if ask_python("-c", "import pip").returncode:
        if importlib.util.find_spec("ensurepip") is None:
            print(tr("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv"))
            return False
        if not run_installer(["ensurepip"], {}):
            return False
    cause = fetch(list(packages))
    if cause:
        print(f"\n{cause}", flush=True)
        return False
    # A relative path survives a move, and Python 3.11 on Windows misreads a Japanese one.
    for link in list(VENV.glob(f"{PACKAGES}/*mt_workbook.pth")):
        link.unlink()  # it may be a hard link into uv's cache
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")
    stamp.write_bytes(wanted)
    return True


def python_fault() -> str:
    """Why the Python in .venv does not run, or nothing if it does."""
    try:
        trial = ask_python("-c", "")
    except OSError as error:
        return str(error.strerror)
    if trial.returncode:
        return trial.stderr.decode(errors="replace").strip() or str(trial.returncode)
    return ""


def set_up(for_tests: bool = False) -> None:
    if UNFINISHED.exists() or python_fault():
        print(tr("Making the folder .venv for the workbook's own Python."), flush=True)
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
        UNFINISHED.touch()
        if python_fault():
            sys.exit(
                tr(
                    "This computer does not let {path} run: {reason}\n"
                    "Ask your IT department to allow it, or for a folder where programs may run.",
                    path=PYTHON,
                    reason=python_fault(),
                )
            )
    failed = tr("The install failed. For the cures, see docs/troubleshooting.md.")
    if not install("installed", "-r", "requirements.txt"):
        if for_tests or not (VENV / "installed").exists():
            sys.exit(failed)
        print(tr("The new packages could not be installed, so some lessons may not run yet."))
    UNFINISHED.unlink(missing_ok=True)
    if for_tests and not install("installed-for-tests", "-e", ".[test]"):
        sys.exit(failed)


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(usage())
        return 0
    testing = arguments[:1] == ["test"]
    try:
        with (ROOT / ".start.lock").open("ab") as lock:
            wait_until(lambda: try_lock(lock), tr("Waiting for the start in another window."))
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
        command = ["-P", "-m", "mt_classroom.launch.command", *arguments]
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
