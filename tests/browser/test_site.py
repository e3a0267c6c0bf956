import re

import pytest
from playwright.sync_api import expect

from cardviz.classroom.lab import shipped_lessons

LESSONS = sorted(path.stem for path in shipped_lessons().glob("*.ipynb"))
OVERFLOW = """() => {
  const slide = document.querySelector("section:not([hidden])");
  const parts = [...slide.querySelectorAll(".fitted > *, .fragment > *")];
  const edge = slide.getBoundingClientRect();
  const spills = (box) => box.bottom > edge.bottom || box.right > edge.right;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  return [boxes.filter(spills).length, +slide.firstChild.style.zoom];
}"""


@pytest.mark.parametrize("name", ["index", *LESSONS])
def test_a_page_works_on_a_phone_by_day_and_by_night(offline, site, serious_faults, name):
    offline.set_viewport_size({"width": 375, "height": 700})
    offline.goto((site / f"{name}.html").as_uri())
    assert offline.locator("canvas").count() == offline.locator(".cardviz-player").count()
    assert offline.locator("details p:visible").count() == 0
    offline.locator("details").evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
    for scheme in ("light", "dark"):
        offline.emulate_media(color_scheme=scheme)
        assert serious_faults(offline) == []
    assert offline.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("name", LESSONS[1:])
def test_no_slide_overflows_or_needs_much_shrinking(offline, site, serious_faults, name):
    offline.goto((site / f"slides/{name}.html").as_uri())
    assert serious_faults(offline) == []
    offline.locator("details").evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
    count = offline.locator("main > section").count()
    assert count > 8
    for number in range(1, count + 1):
        offline.evaluate(f"location.hash = {number}")
        expect(offline.locator("#place")).to_have_text(f"{number} / {count}")
        spills, zoom = offline.evaluate(OVERFLOW)
        assert spills == 0 and zoom > 0.8, number


def test_each_sheet_prints_on_one_page(offline, site, serious_faults):
    for sheet in site.glob("worksheets/*.html"):
        offline.goto(sheet.as_uri())
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", offline.pdf(format=paper))) == 1, sheet.name
        assert serious_faults(offline) == []
