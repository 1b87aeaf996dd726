"""A learner's first session, in real JupyterLab."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
if not BROWSER:
    pytest.skip("the browser test needs Chromium on the PATH", allow_module_level=True)
pytest.importorskip("playwright", reason="the browser test needs: pip install playwright")

from playwright.sync_api import expect, sync_playwright  # noqa: E402


@pytest.fixture
def address(project, tmp_path):
    """Starts `mt-workbook` in a new folder, with settings of its own."""
    folder, token = tmp_path / "my course", secrets.token_hex()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    settings = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    command = [sys.executable, "-c", "from helpers.launch.command import main; main()", folder]
    server = subprocess.Popen(
        [*command, "--no-browser", "--ip=127.0.0.1", f"--port={port}"],
        cwd=project,
        env=os.environ | settings | {"JUPYTER_TOKEN": token},
    )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        server.terminate()
        server.wait(30)


def notebook(page, title):
    """The open notebook with this title, once its kernel is ready."""
    panel = page.locator(".jp-NotebookPanel", has=page.locator("h1", has_text=title))
    expect(panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (ipykernel) | Idle")
    return panel


def run_all(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()


def tab_label(page):
    """What our style sheet puts before the name on the current tab."""
    label = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current .lm-TabBar-tabLabel")
    return label.evaluate("label => getComputedStyle(label, '::before').content")


def test_a_first_session(address, tmp_path):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 1200, "height": 9000}  # JupyterLab draws only the cells in view
        )
        page.goto(address)
        notebook(page, "00 Welcome").get_by_role("link", name="01 Sine wave").first.click()

        lesson = notebook(page, "01 Sine wave")
        run_all(page)
        picture = lesson.locator("img.widget-image")
        expect(picture).to_be_visible()
        before, old_source = picture.screenshot(), picture.get_attribute("src")
        lesson.locator(".noUi-handle").nth(1).press("ArrowRight")
        expect(picture).not_to_have_attribute("src", old_source)
        assert picture.screenshot() != before
        assert "Lesson" in tab_label(page)

        with page.expect_response(lambda r: r.request.method == "PUT" and "contents" in r.url):
            page.keyboard.press("ControlOrMeta+s")
        saved = (tmp_path / "my course/notebooks/01_sine_wave.ipynb").read_text(encoding="utf-8")
        assert "<a picture with sliders" in saved and "widget-view" not in saved

        lesson.get_by_role("link", name="Exercises", exact=True).first.click()
        exercises = notebook(page, "Exercises 01")
        run_all(page)
        expect(exercises).to_contain_text("0 of 7 passed")
        cell = exercises.locator(".jp-CodeCell").nth(1)
        for sign, says in [("*", "You multiplied by the rate"), ("/", "✓ sample_times: correct")]:
            cell.locator(".cm-content").click()
            page.keyboard.press("ControlOrMeta+a")
            answer = f"def sample_times(n, rate):\n    return np.arange(n) {sign} rate\n"
            page.keyboard.insert_text(answer + "check(sample_times)")
            page.keyboard.press("ControlOrMeta+Enter")
            expect(cell.locator(".jp-OutputArea")).to_contain_text(says)
        expect(page.get_by_text("official Jupyter news")).to_have_count(0)
        assert "Exercises" in tab_label(page)

        page.goto(address.replace("/?", "/lab/workspaces/help/tree/docs/troubleshooting.md?"))
        expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Troubleshooting")
