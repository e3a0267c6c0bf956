"""Keys aimed at a player, in a real JupyterLab."""

import pytest
from playwright.sync_api import expect

KEYS = [*"bamxddyrz1ii00", "Shift+M", "Control+z", "Control+Shift+-", "Alt+Enter", "Escape", "b"]
SOURCES = "jupyterapp.shell.currentWidget.model.toJSON().cells.map((c) => c.cell_type + c.source)"


@pytest.mark.thorough
@pytest.mark.parametrize("shown", ["cv.show_trick(5)", "cv.explore_trick(5)"])
def test_no_key_changes_the_notebook_but_saving_and_running_work(lab, page, shown):
    name = f"keys{len(shown)}.ipynb"
    lab.open(page, lab.write(name, "import cardviz as cv", shown, "'last'"))
    lab.run_all(page)
    player, before = page.locator(".cardviz-player"), page.evaluate(SOURCES)
    targets = ["canvas", ".cv-title", ".cv-code", "[aria-label='Full screen']"]
    for target in targets:
        player.locator(target).click()
        for key in KEYS:
            page.keyboard.press(key)
        assert page.evaluate(SOURCES) == before, target
    page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    if "explore" in shown:
        page.locator(".noUi-handle").focus()
        for key in KEYS[:6]:
            page.keyboard.press(key)
        assert page.evaluate(SOURCES) == before
    player.locator("canvas").click()
    page.keyboard.press("Control+s")
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-InputPrompt").nth(1)).to_have_text("[4]:")
