"""A learner's first session, in real JupyterLab."""

import pytest

from helpers.text import tr, use_language
from tests.browser import BROWSER, expect, notebook, run_all, sync_playwright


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
        for sign, says in [("*", "100 times what it should be"), ("/", "✓ sample_times: correct")]:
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


@pytest.mark.parametrize("language", ["ja"])
def test_a_first_session_in_japanese(address):
    use_language("ja")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 1200, "height": 9000}
        )
        page.goto(address.replace("/?", "/lab/tree/exercises/01_sine_wave.ipynb?"))
        expect(page.locator(".jp-NotebookPanel h1")).to_contain_text("演習 01")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | アイドル")
        page.get_by_role("menuitem", name="実行", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("すべてのセルを実行", exact=True).click()
        expect(page.locator(".jp-NotebookPanel")).to_contain_text(
            tr("{passed} of {count} passed.", passed=0, count=7)
        )
        assert tr("Exercises") in tab_label(page)
