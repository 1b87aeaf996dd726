"""Run All after a slip in lesson 07's settings cell, in real JupyterLab."""

from tests.browser import BROWSER, expect, notebook, run_all, sync_playwright


def test_no_cell_reports_on_the_file_before(address, tmp_path, log):
    expect.set_options(timeout=90_000)
    log.to_csv(tmp_path / "pump.csv", index=False)
    output = tmp_path / "my course/notebooks/output"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 1200, "height": 12000}  # JupyterLab draws only the cells in view
        )
        page.goto(address.replace("/?", "/lab/workspaces/a/tree/notebooks/07_your_own_data.ipynb?"))
        lesson = notebook(page, "07 Your own data")
        settings = lesson.locator(".jp-CodeCell").nth(1)
        read = lesson.locator(".jp-CodeCell", has_text="settings.read()")
        save = lesson.locator(".jp-CodeCell", has_text="saved_as =")

        def run_with(file, rows, says, cell=read):
            settings.locator(".cm-content").click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.insert_text(f"FILE = {file}\nNORMAL_ROWS = {rows}\nNEW_FILE = None")
            run_all(page)
            expect(cell.locator(".jp-OutputArea")).to_contain_text(says)

        run_with("example_log()", "[(0, 950)]", "✓ 950 normal rows")
        expect(lesson.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        expect(save).to_contain_text("Saved output/example_press_log_report.xlsx")
        saved = set(output.iterdir())

        for file, rows, says, cell, later in [
            (r'"C:\Users\me\pump.csv"', "[(0, 900)]", "SyntaxError", settings, "needs an r"),
            ("example_log()", "[(900, 0)]", "Swap the two", read, "Swap the two"),
        ]:
            run_with(file, rows, says, cell)
            expect(lesson.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
            expect(lesson.locator(".jp-OutputArea", has_text="new rows:")).to_have_count(0)
            save.locator(".cm-content").click()
            page.keyboard.press("Shift+Enter")
            expect(save).to_contain_text(later)
        assert set(output.iterdir()) == saved

        run_with(repr(str(tmp_path / "pump.csv")), "(0, 900)", "✓ 900 normal rows")
        expect(save).to_contain_text("Saved output/pump_report.xlsx")
        expect(lesson).to_contain_text("NORMAL_ROWS = [(0, 900)]")
        lesson.locator(".noUi-handle").first.press("ArrowRight")
        expect(lesson).to_contain_text("NORMAL_ROWS = [(1, 900)]")
