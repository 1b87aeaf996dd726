"""Real JupyterLab in Chromium. A test file that imports this is skipped without them."""

import shutil

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
if not BROWSER:
    pytest.skip("the browser test needs Chromium on the PATH", allow_module_level=True)
pytest.importorskip("playwright", reason="the browser test needs: pip install playwright")

from playwright.sync_api import expect, sync_playwright  # noqa: E402, F401


def notebook(page, title):
    """The open notebook with this title, once its kernel is ready."""
    panel = page.locator(".jp-NotebookPanel", has=page.locator("h1", has_text=title))
    expect(panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (ipykernel) | Idle")
    return panel


def run_all(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
