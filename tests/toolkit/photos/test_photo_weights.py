"""The download, against a stand-in for the hub on this computer."""

import hashlib
import threading
import time
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mt_toolkit.photos import weights

CONTENT = b"weights" * 100
MODEL = replace(weights.MODELS["dino"], sha256=hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        status, pieces, pause = self.server.plan
        self.server.asked = self.path
        with suppress(OSError):
            self.send_response(status)
            self.end_headers()
            for piece in pieces:
                time.sleep(pause)
                self.wfile.write(piece)


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        for name, value in {
            "HUGGINGFACE_CO_URL_TEMPLATE": address,
            "HF_ASSETS_CACHE": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(weights.constants, name, value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(weights, "PATIENCE", 1)
        weights.hub.close_session()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
        weights.hub.close_session()


def test_a_slow_download_of_the_pinned_revision_is_finished_and_kept(server):
    server.plan = 200, [b"weights" * 10] * 10, 0.15
    assert weights._download(MODEL) == weights.cached(MODEL)
    assert MODEL.revision in server.asked
    weights.cached(MODEL).write_bytes(CONTENT[:50])
    assert weights.cached(MODEL) is None


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ((200, [b"<html>Blocked"], 0), "Another file arrived"),
        ((403, [], 0), "403"),
        ((200, [CONTENT], 2), "timed out"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_nothing(server, tmp_path, plan, cause):
    server.plan = plan
    with pytest.raises(ValueError, match=f"(?s)Copy it into a folder.*{cause}"):
        weights._download(MODEL)
    assert not list(tmp_path.iterdir())
