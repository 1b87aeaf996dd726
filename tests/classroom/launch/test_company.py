"""Real pip and uv against a company's mirror, which is a small server on this computer."""

import base64
import io
import os
import shutil
import ssl
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import start

WHEEL = "numpy-0.1-py3-none-any.whl"


def empty_wheel():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        about = "numpy-0.1.dist-info"
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: numpy\nVersion: 0.1\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")
    return content.getvalue()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.answering.wait()
        pages = {"/simple/numpy/": f'<a href="/{WHEEL}">{WHEEL}</a>'.encode()}
        pages[f"/{WHEEL}"] = empty_wheel()
        if self.server.login not in (None, self.headers["Authorization"]):
            self.send_error(401)
        elif self.path not in pages:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(pages[self.path])))
            self.end_headers()
            self.wfile.write(pages[self.path] if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """A company's own authority, and the mirror's certificate that it signed."""
    folder = tmp_path_factory.mktemp("certificates")
    (folder / "empty.cnf").touch()
    common = "openssl req -x509 -config empty.cnf -nodes -days 2 -newkey rsa:2048"
    for words in (
        "-subj /CN=company -keyout ca.key -out ca.pem -addext basicConstraints=critical,CA:TRUE "
        "-addext keyUsage=keyCertSign",
        "-subj /CN=mirror -keyout mirror.key -out mirror.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1",
    ):
        command = f"{common} {words}".split()
        if not shutil.which("openssl") or subprocess.run(command, cwd=folder).returncode:
            pytest.skip("needs OpenSSL 3")
    return folder


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """`mirror.fetch()` installs from it, as pip's only source."""
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "UV_", "SSL_")) or name.upper().endswith(
            ("_BUNDLE", "_PROXY")
        ):
            monkeypatch.delenv(name)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    server.answering, server.login = threading.Event(), None
    server.answering.set()
    server.name = f"127.0.0.1:{server.server_port}"
    monkeypatch.setenv("HTTPS_PROXY", f"http://{server.name}")  # nothing leaves this computer
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(start.shutil, "disk_usage", lambda _: SimpleNamespace(free=10**12))

    def fetch(package="numpy", certificates=None, login=""):
        scheme = "https" if certificates else "http"
        monkeypatch.setenv("PIP_INDEX_URL", f"{scheme}://{login}{server.name}/simple")
        if certificates:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificates / "mirror.pem", certificates / "mirror.key")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            return start.fetch(["--target", str(tmp_path / "site"), package])
        finally:
            server.shutdown()

    server.fetch = fetch
    server.installer = lambda: next(tmp_path.glob("site/*/INSTALLER")).read_bytes().strip()
    yield server
    server.answering.set()
    server.server_close()


@pytest.mark.parametrize("trust", ["PIP_CERT", "PIP_TRUSTED_HOST", "SSL_CERT_FILE"])
@pytest.mark.parametrize("installer", [b"uv", b"pip"])
def test_both_installers_use_pips_mirror_and_the_companys_certificate(
    mirror, certificates, monkeypatch, trust, installer
):
    """SSL_CERT_FILE stands for the system's own store."""
    pytest.importorskip("uv")
    monkeypatch.setenv(trust, "127.0.0.1" if "HOST" in trust else str(certificates / "ca.pem"))
    if installer == b"pip":
        monkeypatch.setenv("UV_OFFLINE", "1")
    assert mirror.fetch(certificates=certificates) == ""
    assert mirror.installer() == installer


def test_an_unknown_certificate_is_named_as_the_cause(mirror, certificates):
    assert f"certificate of {mirror.name} is not trusted" in mirror.fetch(certificates=certificates)


def test_a_certificate_file_that_is_gone_is_named(mirror, monkeypatch):
    monkeypatch.setenv("PIP_CERT", "gone.pem")
    assert "gone.pem, which does not exist" in start.connection_fault(start.pip_settings())


def test_a_mirror_that_never_answers_is_named_and_the_wait_is_not_silent(
    mirror, monkeypatch, capsys, tmp_path
):
    monkeypatch.setattr(start, "PATIENCE", 1)
    monkeypatch.setenv("PIP_DEFAULT_TIMEOUT", "600")
    (tmp_path / "pyproject.toml").write_bytes(b"[build-system]\nrequires = ['numpy']")
    mirror.answering.clear()
    assert f"Cannot reach {mirror.name}: timed out" in mirror.fetch("--editable=.")
    assert "Still at it, after 1 s" in capsys.readouterr().out


@pytest.mark.parametrize("password", ["se%40cret", "se%40wrong"])
def test_a_login_is_used_and_never_shown(mirror, capfd, password):
    mirror.login = "Basic " + base64.b64encode(b"me:se@cret").decode()
    cause = mirror.fetch(login=f"me:{password}@")
    assert "refused the download: HTTP Error 401" in cause if "wrong" in password else not cause
    assert password[-4:] not in cause + "".join(capfd.readouterr())


def test_a_missing_package_is_not_blamed_on_the_connection(mirror):
    assert f"A package may be missing from {mirror.name}" in mirror.fetch("scipy")


def test_a_full_disk_is_named(mirror, monkeypatch):
    monkeypatch.setattr(start, "run_installer", lambda *_: False)
    monkeypatch.setattr(start.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert "disk is nearly full" in mirror.fetch()


def test_pips_file_is_read_as_pip_reads_it(mirror, tmp_path, monkeypatch):
    lines = ["[install]", "index-url = http://127.0.0.1/b", "[global]", "quiet = 1", "timeout = 5"]
    lines += ["index-url = http://127.0.0.1/a", r"cert = C:\new\ca.pem"]
    (tmp_path / "pip.ini").write_text("\n".join(lines), encoding="ascii")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.ini"))
    monkeypatch.setenv("PIP_DEFAULT_TIMEOUT", "7")
    expected = {"index-url": "http://127.0.0.1/b", "cert": r"C:\new\ca.pem", "timeout": "7"}
    assert expected.items() <= start.pip_settings().items()
