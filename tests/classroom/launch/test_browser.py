"""A learner's first session, in real JupyterLab."""

import subprocess

import pytest

from helpers.text import tr, use_language
from mt_classroom.launch.saving import TAB
from tests.browser import BROWSER, expect, notebook, run_all, sync_playwright


def tab_label(page):
    """What our style sheet puts before the name on the current tab."""
    label = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current .lm-TabBar-tabLabel")
    return label.evaluate("label => getComputedStyle(label, '::before').content")


def type_answer(panel, number, text):
    editor = panel.locator(".jp-CodeCell .cm-content").nth(number)
    editor.click()
    editor.fill(text)


def saving(page):
    return page.expect_response(lambda r: r.request.method == "PUT" and "contents" in r.url)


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

        with saving(page):
            page.keyboard.press("ControlOrMeta+s")
        saved = (tmp_path / "my course/notebooks/01_sine_wave.ipynb").read_text(encoding="utf-8")
        assert "<a picture with sliders" in saved and "widget-view" not in saved

        lesson.get_by_role("link", name="Exercises", exact=True).first.click()
        exercises = notebook(page, "Exercises 01")
        run_all(page)
        expect(exercises).to_contain_text("0 of 7 passed")
        cell = exercises.locator(".jp-CodeCell").nth(1)
        for sign, says in [("*", "100 times what it should be"), ("/", "✓ sample_times: correct")]:
            answer = f"def sample_times(n, rate):\n    return np.arange(n) {sign} rate\n"
            type_answer(exercises, 1, answer + "check(sample_times)")
            page.keyboard.press("ControlOrMeta+Enter")
            expect(cell.locator(".jp-OutputArea")).to_contain_text(says)
        expect(page.get_by_text("official Jupyter news")).to_have_count(0)
        assert "Exercises" in tab_label(page)

        page.goto(address.replace("/?", "/lab/workspaces/help/tree/docs/troubleshooting.md?"))
        expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Troubleshooting")


def test_a_second_start_with_unsaved_work_loses_no_answer(mt_workbook, tmp_path):
    expect.set_options(timeout=60_000)
    name, folder = "exercises/01_sine_wave.ipynb", tmp_path / "my course"
    address = mt_workbook().address
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER).new_context()
        browser.set_default_timeout(60_000)
        first, second = browser.new_page(), browser.new_page()
        first.goto(address.replace("/?", f"/lab/tree/{name}?"))
        with saving(first):  # by itself
            type_answer(notebook(first, "Exercises 01"), 0, "unsaved = 1")
            again = mt_workbook(stdout=subprocess.PIPE)
        assert again.poll() == 0
        leads_to = again.communicate()[0].split()[-1].decode()
        assert leads_to == address.replace("/?", "/lab?")

        second.goto(leads_to.replace("/lab?", f"/lab/workspaces/second/tree/{name}?"))
        expect(notebook(second, "Exercises 01")).to_contain_text("unsaved = 1")
        with saving(second):
            type_answer(notebook(second, "Exercises 01"), 1, "in_second_tab = 2")
            second.keyboard.press("ControlOrMeta+s")
        second.close()
        assert not (folder / "backups").exists()

        with saving(first):
            type_answer(notebook(first, "Exercises 01"), 1, "in_first_tab = 3")
            first.keyboard.press("ControlOrMeta+s")
            first.get_by_role("button", name="Overwrite").click()
    saved, (backup,) = (folder / name).read_bytes(), folder.glob("backups/exercises/*")
    assert b"unsaved = 1" in saved and b"in_first_tab" in saved and TAB.encode() not in saved
    assert b"in_second_tab" in backup.read_bytes()


def test_a_full_width_space_is_seen_and_explained_in_a_first_cell(address):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.goto(address.replace("/?", "/lab/tree/exercises/01_sine_wave.ipynb?"))
        panel = notebook(page, "Exercises 01")
        type_answer(panel, 0, "x\u3000= 1")
        page.keyboard.press("ControlOrMeta+Enter")
        editor = panel.locator(".jp-CodeCell .cm-content").first
        expect(panel.locator(".jp-OutputArea").first).to_contain_text("full-width space")
        with_box = editor.screenshot()
        page.add_style_tag(content=".cm-line { font-family: inherit !important }")
        assert editor.screenshot() != with_box


@pytest.mark.parametrize("language", ["ja"])
def test_a_first_session_in_japanese(address):
    use_language("ja")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 1200, "height": 9000}
        )
        page.goto(address.replace("/?", "/lab/tree/exercises/01_sine_wave.ipynb?"))
        expect(page.locator(".jp-NotebookPanel h1")).to_contain_text("01")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | アイドル")
        page.get_by_role("menuitem", name="実行", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("すべてのセルを実行", exact=True).click()
        expect(page.locator(".jp-NotebookPanel")).to_contain_text(
            tr("{passed} of {count} passed.", passed=0, count=7)
        )
        assert tr("Exercises") in tab_label(page)
