"""Hand the lessons out to a learner's folder, and open JupyterLab there."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from cardviz.views.files import write_whole

FIRST_LESSON = "00_start_here.ipynb"
FOLDER_NAME = "cardviz-lessons"
# On JUPYTER_CONFIG_PATH, this folder adds our server extension to the user's own settings.
JUPYTER_CONFIG = str(Path(__file__).with_name("jupyter"))
# Kept beside the copies: the digest of each as it was handed out.
RECORD_NAME = ".cardviz-lessons.json"
# What 0.1.0 handed out. It alone kept no record, so this table never grows.
_UNRECORDED = {
    "00_start_here.ipynb": "118f8530215cab94defd3dce16845f20",
    "01_riffle_shuffle.ipynb": "aabe11dc6aaaaae33641326e7df859d4",
    "02_counting_shuffles.ipynb": "713999463c0e59cf141c1a4d69dd612e",
    "03_shuffling_again.ipynb": "3db4f7eed6a2d553845796676eed33c9",
    "04_card_trick.ipynb": "16e57676fe9da3b92a5f36dea499076d",
    "05_patience_sort.ipynb": "54838b02c05041d5c00a94572606fae0",
    "06_sorting_race.ipynb": "d5d854862aff0537e6fe5cfcbdf7110b",
    "07_is_it_shuffled.ipynb": "fefcce67402534beee1a349476bc2f29",
}


class Outcome(Enum):
    COPIED = auto()
    UPDATED = auto()
    KEPT = auto()
    OUTDATED = auto()  # the learner's own, begun from a lesson that has since changed
    UNREADABLE = auto()


def shipped_lessons() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"


def is_cut_short(path: Path, content: bytes) -> bool:
    """Whether the file holds only a beginning of `content`, so that completing it loses nothing."""
    return path.is_file() and not path.is_symlink() and content.startswith(path.read_bytes())


def default_folder() -> Path:
    """cardviz-lessons, unless that would be a second set inside the learner's first."""
    if not Path(FOLDER_NAME).is_dir():
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (
                folder.name == FOLDER_NAME
                or (folder / RECORD_NAME).exists()
                or all((folder / name).exists() for name in _UNRECORDED)
            ):
                return folder
    return Path(FOLDER_NAME)


def copy_lessons(folder: Path) -> dict[str, Outcome]:
    """Bring `folder` up to date, except for files that hold anything of the learner's."""
    folder.mkdir(parents=True, exist_ok=True)
    record, outcomes = _read_record(folder), {}
    for path in sorted(shipped_lessons().glob("*.ipynb")):
        lesson, copy = path.read_bytes(), folder / path.name
        outcome = outcomes[path.name] = _outcome(copy, lesson, record.get(path.name))
        if outcome in (Outcome.COPIED, Outcome.UPDATED):
            _trust(lesson)
            write_whole(copy, lesson)
        is_current = copy.is_file() and copy.read_bytes() == lesson
        if is_current and record.get(path.name) != _digest(lesson):
            record[path.name] = _digest(lesson)
            with suppress(PermissionError):  # a read-only folder can still be opened
                write_whole(folder / RECORD_NAME, json.dumps(record, indent=1).encode())
    return outcomes


def _outcome(copy: Path, lesson: bytes, recorded: str | None) -> Outcome:
    if not os.path.lexists(copy):
        return Outcome.COPIED
    if not copy.is_file():
        return Outcome.UNREADABLE
    content = copy.read_bytes()
    if content == lesson:
        return Outcome.KEPT
    is_as_handed_out = _digest(content) in (recorded, _UNRECORDED.get(copy.name))
    if (is_as_handed_out and not copy.is_symlink()) or is_cut_short(copy, lesson):
        return Outcome.UPDATED
    try:
        prose = _prose(content)
    except (ValueError, KeyError, TypeError):
        return Outcome.UNREADABLE
    # The learner may have fetched today's lesson some other way, and then has all of its text.
    if recorded is None and _prose(lesson) <= prose:
        return Outcome.KEPT
    begun_from = recorded or _UNRECORDED.get(copy.name)
    return Outcome.KEPT if begun_from in (None, _digest(lesson)) else Outcome.OUTDATED


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _prose(notebook: bytes) -> set[str]:
    cells = json.loads(notebook)["cells"]
    return {"".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"}


def _read_record(folder: Path) -> dict[str, str]:
    """A lost record is safe: fewer copies are then known to be ours."""
    try:
        return dict(json.loads((folder / RECORD_NAME).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _trust(lesson: bytes) -> None:
    """So that its players are live before it is run."""
    notary = NotebookNotary()
    Path(notary.data_dir).mkdir(parents=True, exist_ok=True)  # nbformat 5.10 expects it
    notary.sign(nbformat.reads(lesson.decode(), nbformat.NO_CONVERT))
    notary.store.close()


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def lab_options(folder: Path, jupyter_args: Sequence[str]) -> list[str]:
    """Jupyter's own defaults, a token and loopback only, are left alone."""
    defaults = {
        "--ServerApp.root_dir": f"={folder.resolve()}",
        "--LabApp.default_url": f"=/lab/tree/{FIRST_LESSON}",
    }
    if is_root():
        defaults["--allow-root"] = ""
    given = {arg.split("=")[0] for arg in jupyter_args}
    options = [name + value for name, value in defaults.items() if name not in given]
    return [*options, *jupyter_args]


def open_lab(folder: Path, jupyter_args: Sequence[str]) -> None:
    """In this process, so that on every system Ctrl-C is Jupyter's own to handle."""
    from jupyterlab.labapp import LabApp

    paths = (os.environ.get("JUPYTER_CONFIG_PATH"), JUPYTER_CONFIG)
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    LabApp.launch_instance(lab_options(folder, jupyter_args))
