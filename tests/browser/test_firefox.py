"""Playwright can't drive the system's Firefox, so each page reports to a server on loopback."""

import json
import os
import queue
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import cardviz as cv

# Frames of one origin, so that the pages themselves are just as cardviz wrote them.
DRIVER = """<!doctype html><iframe src="player.html" width=900 height=600></iframe>
<iframe src="talk.html" width=900 height=600></iframe><script>
const until = async (get) => { while (!get()) await new Promise((go) => setTimeout(go, 50)); };
const painted = (canvas) =>
  new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 20;
async function drive() {
  const [saved, page] = [frames[0].document, frames[1].document];
  saved.querySelector("[aria-label='Step forward']").click();
  await until(() => painted(saved.querySelector("canvas")));
  await until(() => page.querySelectorAll(".controls").length === 4);
  const panels = page.querySelectorAll(".panel");
  for (const panel of [panels[2], panels[3]]) {
    const slider = panel.querySelector(".controls input");
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
  }
  await until(() => panels[3].querySelector("img").alt !== "k is 2");
  const chart = panels[3].querySelector("img");
  return [saved.querySelector("[aria-live]").textContent,
    panels[2].querySelector(".cv-position").textContent, chart.alt, chart.naturalWidth > 0];
}
onload = () => drive().catch(String)
  .then((seen) => fetch("/", { method: "POST", body: JSON.stringify(seen) }));
</script>"""
# Firefox's own traffic goes to the same server, which has nothing for it.
PREFERENCES = {"network.proxy.type": 1, "network.proxy.failover_direct": False}
PREFERENCES |= {"network.proxy.allow_bypass": False, "network.trr.mode": 5}


class Reports(SimpleHTTPRequestHandler):
    def do_POST(self):
        if self.path == "/":
            self.server.seen.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.mark.thorough
def test_a_saved_player_and_an_exported_slider_work_in_firefox(teachers_site, tmp_path):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if not firefox:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not on PATH")
    player = cv.show_trick(5)
    player.save(tmp_path / "player.html")
    shutil.copy(teachers_site.folder / "talk.html", tmp_path)
    (tmp_path / "index.html").write_text(DRIVER)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Reports, directory=tmp_path)) as server:
        server.seen, port = queue.Queue(), server.server_port
        settings = dict(PREFERENCES)
        for kind in ("http", "ssl"):
            settings |= {f"network.proxy.{kind}": "127.0.0.1", f"network.proxy.{kind}_port": port}
        (profile := tmp_path / "profile").mkdir()
        lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items())
        (profile / "user.js").write_text("\n".join(lines))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [firefox, "--headless", "--no-remote", "--profile", profile]
        environment = os.environ | {"HOME": str(tmp_path)}
        browser = subprocess.Popen([*command, f"http://127.0.0.1:{port}/"], env=environment)
        try:
            seen = server.seen.get(timeout=150)
        finally:
            browser.terminate()
            browser.wait(60)
            server.shutdown()
    assert seen == [player.steps[1].narration, f"1 / {len(player.steps)}", "k is 3", True]
