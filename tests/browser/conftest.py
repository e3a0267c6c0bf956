import os

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser import harness


@pytest.fixture(scope="package")
def browser():
    if not harness.find_chromium():
        reason = "Chromium is not on PATH, and CHROMIUM is not set"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with harness.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    yield page
    page.close()


@pytest.fixture
def offline(page):
    """A page with no network, which must neither ask for one nor throw."""
    faults = []
    page.context.set_offline(True)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    assert faults == []


@pytest.fixture
def serious_faults():
    def run(page, context=None):
        violations = Axe().run(page, context).response["violations"]
        serious = (v for v in violations if v["impact"] in ("serious", "critical"))
        return [(v["id"], v["nodes"][0]["html"][:200]) for v in serious]

    return run


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with harness.jupyterlab(tmp_path_factory.mktemp("home"), windowingMode="none") as lab:
        yield lab


@pytest.fixture
def lab(server):
    yield server
    server.close_kernels()
