"""A Pyodide for tests: the runtime from npm, and wheels from PyPI, which has no matplotlib for it.

`python -m tests.browser.pyodide DIR` makes one to give to `--pyodide`.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def fetch(folder):
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    folder.mkdir(parents=True, exist_ok=True)
    npm = [shutil.which("npm"), "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    archive = folder / subprocess.check_output(npm, cwd=folder, text=True).strip()
    with tarfile.open(archive) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (folder / Path(member.name).name).write_bytes(files.extractfile(member).read())
    archive.unlink()

    lock = json.loads((folder / "pyodide-lock.json").read_text())
    # PyPI has NumPy for the browser only in releases later than the lock's.
    wanted, names = {"numpy", "ipython-pygments-lexers"}, ["micropip", "ipython", "jedi", "sympy"]
    while names:
        entry = lock["packages"][names.pop().replace("_", "-")]
        wanted.add(f"{entry['name']}=={entry['version']}")
        names += entry["depends"]
    pip = [shutil.which("pip3"), "download", "--quiet", "--pre", "--no-deps", "--only-binary=:all:"]
    pip += ["--python-version", PYODIDE_PYTHON_VERSION, "--dest", folder]
    pip += ["--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32"]
    subprocess.run([*pip, *sorted(wanted)], check=True)
    return folder


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def static_host(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def distribution(runtime, folder):
    """A host that serves Pyodide's whole list of packages, and those of the wheels that we have."""
    shutil.copytree(runtime, folder)
    lock = json.loads((folder / "pyodide-lock.json").read_text())
    packages = lock["packages"]
    for wheel in folder.glob("*.whl"):
        name = wheel.name.split("-")[0].replace("_", "-")
        if name not in packages:  # PyPI's IPython needs it
            packages[name] = packages["six"] | {"name": name, "imports": []}
            packages["ipython"]["depends"].append(name)
        packages[name]["file_name"] = wheel.name
        packages[name]["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    return static_host(folder)


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
