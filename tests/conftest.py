import os
import subprocess

import matplotlib
import pytest
from filelock import FileLock
from hypothesis import settings

from tests.browser.harness import CARDVIZ, private_jupyter

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Named files run without workers, so they start at once, and -s and --pdb work."""
    if all(".py" in arg for arg in config.args):
        return 0
    return None


@pytest.fixture(scope="session")
def jupyter_env(tmp_path_factory):
    return private_jupyter(tmp_path_factory.mktemp("jupyter"))


@pytest.fixture(scope="session")
def cardviz(jupyter_env):
    """Runs the command in a process of its own."""

    def run(*args, stdin=b"", cwd=None, **env):
        command = [*CARDVIZ, *map(str, args)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=jupyter_env | env, cwd=cwd, timeout=200
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture(scope="session")
def site(cardviz, tmp_path_factory):
    """Exported once for all the workers, so no test may change it."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder = shared / "shared-site"
    with FileLock(shared / "shared-site.lock"):
        if not (folder / "index.html").exists():
            done = cardviz("export", folder)
            assert done.returncode == 0, done.stderr
    return folder
