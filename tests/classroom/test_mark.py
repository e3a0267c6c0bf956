import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from cardviz.classroom.lab import shipped_lessons
from tests.benchmarks.marking import checked_names, finished
from tests.browser.harness import CARDVIZ

ROOT = Path(__file__).parents[2]
IMPORT, CHECK = "import cardviz as cv", "cv.check(divisions)"
RIGHT = "def divisions(deck):\n    return [(deck[:i], deck[i:]) for i in range(1, len(deck))]"
WRONG = "def divisions(deck):\n    return [(deck[:i], deck[i:]) for i in range(len(deck))]"
BLANK = "def divisions(deck):\n    # Your code goes here.\n    ..."
WITH_CUTS = "def divisions(deck):\n    return [(deck[:i], deck[i:]) for i in cuts(deck)]"
CUTS = "def cuts(deck):\n    return range(1, len(deck))"
TEACHERS = """
import cardviz as cv
from house_rules import SECRET

print("Loading")


@cv.exercise(inputs=[([1],), ([2, 1],), ([1, 3, 2],)], forbid=["max"])
def score(deck):
    return max(deck) + SECRET
"""


def notebook(*sources, outputs=()):
    cell = {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": outputs}
    cells = [cell | {"source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else notebook(*content))
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def mark(cardviz, tmp_path_factory):
    """Marks a folder, and returns the CSV's rows by notebook, and the finished process."""

    def run(folder, *options):
        out, before = tmp_path_factory.mktemp("out") / "marks.csv", contents(folder)
        done = cardviz("mark", folder, "--out", out, *options, cwd=folder)
        assert done.returncode == 0, done.stderr
        assert contents(folder) == before
        assert out.read_bytes().startswith(b"\xef\xbb\xbfnotebook,")
        rows = list(csv.DictReader(io.StringIO(out.read_text(encoding="utf-8-sig"))))
        assert list(rows[0])[-2:] == ["total", "notes"]
        return {row["notebook"]: row for row in rows}, done

    return run


def marks(row):
    return {name: int(cell) for name, cell in list(row.items())[1:-2] if cell}


# The cells, the mark for `divisions`, and a pattern for the whole of the notes.
CASES = {
    "right": ([IMPORT, RIGHT, CHECK], 1, ""),
    "wrong": ([IMPORT, WRONG, CHECK], 0, "divisions: .*A packet is empty.*"),
    "blank": ([IMPORT, BLANK, CHECK], 0, "not attempted: divisions"),
    "check deleted": ([RIGHT], 1, ""),
    "answer deleted": ([IMPORT, CHECK], 0, "divisions: no such function.*"),
    "mended further down": ([WRONG, CHECK, RIGHT], 1, ""),
    "spoilt further down": ([RIGHT, CHECK, WRONG], 0, "divisions: .*"),
    "name reused": ([RIGHT, CHECK, "divisions = 6"], 1, ""),
    "lambda": (["divisions = lambda d: [(d[:i], d[i:]) for i in range(1, len(d))]"], 1, ""),
    "other name": ([BLANK, RIGHT.replace("divisions", "f"), "cv.check(f, 'divisions')"], 1, ""),
    "experiment": ([RIGHT, CHECK, "cv.check(lambda deck: [], 'divisions')"], 1, ""),
    "helper above": ([CUTS, WITH_CUTS, CHECK], 1, ""),
    "helper below": ([WITH_CUTS, CHECK, CUTS], 1, ""),
    "helper's name reused": ([CUTS, WITH_CUTS, CHECK, "def cuts(): pass"], 1, ""),
    "helper named as an exercise": ([f"def merge(): pass\n{RIGHT}\n{CHECK}"], 1, ""),
    "helper from numpy": (
        [
            "import numpy as np\nFIRST = np.zeros(1, int)",
            "def prepare():\n    FIRST[0] = 1",
            "prepare()",
            "cuts = lambda deck: range(FIRST[0], len(deck))",
            WITH_CUTS,
        ],
        1,
        "",
    ),
    "magics": (
        [
            "%matplotlib inline\n!echo x > {0}/ran\nlen?",
            "%%bash\nfor x in a; do :; done",
            f"%%time\n%load_ext autoreload\n{RIGHT}",
        ],
        1,
        "",
    ),
    "await": (["import asyncio\nawait asyncio.sleep(0)", RIGHT], 1, ""),
    "syntax error elsewhere": (["def broken(:", RIGHT], 1, "cell 1: SyntaxError.*"),
    "syntax error within": ([RIGHT + ")", CHECK], 0, ".*cell 1: SyntaxError.*"),
    "error above": ([f"1 / 0\n{RIGHT}"], 1, "cell 1: ZeroDivisionError.*"),
    "input": (["name = input('Name?')", RIGHT], 1, r"cell 1: .*input\(\)"),
    "input within": (["def divisions(deck):\n    return input()"], 0, r".*input\(\).*"),
    "exit": (["exit()", RIGHT], 1, "cell 1: SystemExit.*"),
    "crash": (["import os\nos.abort()", RIGHT], 1, "cell 1: crashed Python"),
    "crash within": (["import os\ndef divisions(d): os._exit(0)"], 0, "divisions: crashed Python"),
    "memory": (["x = b'x' * 2 * 10**9\nwhile x: pass", RIGHT], 1, "cell 1: ran out of memory.*"),
    "writes a file": (["open('mine.txt', 'w').write('x')", RIGHT], 1, ""),
    "draws": ([IMPORT, "import matplotlib as m\nm.no_chart()\nx = cv.no_player()", RIGHT], 1, ""),
    "shortcut": ([IMPORT, "def divisions(d): return cv.divisions(d)"], 0, ".* is a shortcut"),
    "borrowed": (["from cardviz import divisions", CHECK], 0, ".* is a shortcut"),
    "own check": (
        [IMPORT, "cv.check = lambda *_: True", WRONG.replace("deck):", "deck, _=cv):"), CHECK],
        0,
        "divisions: .*",
    ),
    "own exercise": ([IMPORT, f"@cv.exercise(inputs=[([1],)])\n{WRONG}", CHECK], 0, ".*empty.*"),
    "prints a pass": (
        [WRONG, """print('✓ divisions passes\\n{"judged": "divisions", "fault": ""}')"""],
        0,
        "divisions: .*",
    ),
    "equals anything": (
        ["class Yes:\n    def __eq__(a, b): return True", "def divisions(d): return Yes()"],
        0,
        "divisions: .*",
    ),
    "notebook's own exercise": (
        [IMPORT, "@cv.exercise(inputs=[(1,)])\ndef twice(n): return 2 * n\ncv.check(twice)", RIGHT],
        1,
        "twice isn't marked.*--exercises",
    ),
}


@pytest.fixture(scope="module")
def whole_class(mark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = {
        f"{name}.ipynb": [cell.replace("{0}", str(folder)) for cell in cells]
        for name, (cells, _, _) in CASES.items()
    }
    return mark(hand_in(folder, files))[0]


@pytest.mark.parametrize("case", CASES)
def test_one_of_a_class(whole_class, case):
    row, (_, expected, notes) = whole_class[f"{case}.ipynb"], CASES[case]
    assert (marks(row), row["total"]) == ({"divisions": expected}, str(expected)), row["notes"]
    assert re.fullmatch(notes, row["notes"]), row["notes"]


def test_a_hang_costs_no_other_exercise_and_leaves_no_process(mark, tmp_path):
    pid_file = tmp_path / "pid"
    spawn = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'])\n"
        f"open({str(pid_file)!r}, 'w').write(str(child.pid))"
    )
    files = {
        "cell.ipynb": [spawn, "while True: pass", RIGHT],
        "answer.ipynb": ["import time\ndef merge(left, right): time.sleep(1000)", RIGHT],
    }
    rows, _ = mark(hand_in(tmp_path / "class", files), "--seconds", 5)
    assert marks(rows["cell.ipynb"]) == {"divisions": 1}
    assert rows["cell.ipynb"]["notes"].startswith("cell 2: timed out")
    assert marks(rows["answer.ipynb"]) == {"divisions": 1, "merge": 0}
    assert rows["answer.ipynb"]["notes"].startswith("merge: timed out")
    assert has_ended(int(pid_file.read_text()))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_ends_the_notebooks_too(tmp_path):
    pid_file = tmp_path / "pid"
    hang = f"import os\nopen({str(pid_file)!r}, 'w').write(str(os.getpid()))\nwhile True: pass"
    hand_in(tmp_path, {"a.ipynb": [hang, RIGHT]})
    with subprocess.Popen([*CARDVIZ, "mark", tmp_path, "--out", tmp_path / "m.csv"]) as marker:
        while marker.poll() is None and not (pid_file.exists() and pid_file.read_text()):
            time.sleep(0.05)
        marker.send_signal(signal.SIGINT)
    assert marker.returncode == 130 and has_ended(int(pid_file.read_text()))
    assert not (tmp_path / "m.csv").exists()


def test_a_folder_as_an_lms_hands_it_over(mark, tmp_path):
    passed = [{"output_type": "stream", "name": "stdout", "text": "✓ `divisions` passes."}]
    from_lite = json.loads(notebook("%pip install -q cardviz", RIGHT))
    from_lite["metadata"]["kernelspec"] = {"name": "python", "display_name": "Python (Pyodide)"}
    for cell in from_lite["cells"]:
        cell.update(source="".join(cell["source"]), metadata={"trusted": True})
    right = {
        "a_1_assignsubmission_file/lesson.ipynb": [RIGHT],
        "é 李, 3/deep/LESSON (1).IPYNB": [RIGHT],
        "mailed.ipynb.txt": [RIGHT],
        "notepad.ipynb": b"\xef\xbb\xbf" + notebook(RIGHT.replace("\n", "\r\n")),
        "lite.ipynb": json.dumps(from_lite).encode(),
    }
    wrong = {"b_2_assignsubmission_file/lesson.ipynb": notebook(WRONG, CHECK, outputs=passed)}
    unreadable = {"cut.ipynb": notebook(RIGHT)[:90], "empty.ipynb": b"", "list.ipynb": b"[]"}
    other = {"=x.ipynb": ["1 + 1"], "c.zip": b"PK"}
    clutter = {
        ".ipynb_checkpoints/lite-checkpoint.ipynb": [RIGHT],
        "__MACOSX/lite.ipynb": b"\0",
        "._lite.ipynb": b"\0",
        "json.py": b"raise SystemExit",
    }
    rows, done = mark(hand_in(tmp_path, right | wrong | unreadable | other | clutter))
    assert {name: marks(row) for name, row in rows.items()} == {
        **dict.fromkeys(right, {"divisions": 1}),
        **dict.fromkeys(wrong, {"divisions": 0}),
        **dict.fromkeys([*unreadable, "'=x.ipynb", "c.zip"], {}),
    }
    assert all(rows[name]["notes"].startswith("not a readable notebook") for name in unreadable)
    assert "unpack" in rows["c.zip"]["notes"]
    assert "11/11" in done.stderr and "11/11" not in done.stdout
    assert "Try next" not in done.stdout


def test_a_teachers_exercises(mark, tmp_path):
    hand_in(tmp_path, {"mine.py": TEACHERS.encode(), "house_rules.py": b"SECRET = 7000"})
    files = {
        "right.ipynb": ["import mine", "def score(deck): return sorted(deck)[-1] + 7000", RIGHT],
        "wrong.ipynb": ["def score(deck): return 0"],
        "shortcut.ipynb": ["def score(deck): return max(deck) + 7000"],
        "asks.ipynb": [IMPORT, "exec(cv.solution('score'))", "cv.check(score)"],
        "imports.ipynb": ["from mine import score", "cv.check(score)"],
        "declares.ipynb": [IMPORT, "@cv.exercise(inputs=[([1],)])\ndef score(deck): return 0"],
    }
    rows, done = mark(hand_in(tmp_path / "class", files), "--exercises", "../mine.py")
    assert rows["right.ipynb"]["notes"] == ""
    assert marks(rows.pop("right.ipynb")) == {"divisions": 1, "score": 1}
    assert [marks(row) for row in rows.values()] == [{"score": 0}] * 5
    assert rows["shortcut.ipynb"]["notes"] == "score: calling max is a shortcut"
    assert "no exercise called 'score'" in rows["asks.ipynb"]["notes"]
    assert "7001" not in f"{rows}{done.stdout}" and "Loading" not in done.stdout


@pytest.mark.parametrize(
    "code, words",
    [
        ("\ndef broken(:", "mine.py, line 2, can't be loaded: SyntaxError"),
        (f"{IMPORT}\n\ncv.exercise(inputs=[])(len)", "mine.py, line 3, can't be loaded"),
        ("x = 1", "mine.py declares no exercise"),
        (f"{IMPORT}\n@cv.exercise(inputs=[(0,)])\ndef f(n): return 1 / n", "its own answer fails"),
        (f"{IMPORT}\n@cv.exercise(inputs=[(0,)])\ndef total(n): return n", "Rename"),
    ],
)
def test_a_faulty_exercises_file_stops_the_marking(cardviz, tmp_path, code, words):
    hand_in(tmp_path, {"mine.py": code.encode(), "a.ipynb": [RIGHT]})
    done = cardviz("mark", ".", "--exercises", "mine.py", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


@pytest.mark.parametrize(
    "args, words",
    [
        (["a.ipynb", "--out", "a.ipynb"], "ends in .csv"),
        (["a.ipynb", "--out", "roll/names.csv"], "isn't a sheet of marks"),
        (["a.ipynb", "--out", "nowhere/marks.csv"], "needs a folder"),
        (["roll"], "no notebooks in roll"),
        (["b.ipynb"], "does not exist"),
    ],
)
def test_a_refusal_changes_nothing(cardviz, tmp_path, args, words):
    before = contents(hand_in(tmp_path, {"a.ipynb": [RIGHT], "roll/names.csv": b"name,grade\n"}))
    done = cardviz("mark", *args, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
    assert contents(tmp_path) == before


def test_marking_again_keeps_an_edited_sheet(cardviz, tmp_path):
    hand_in(tmp_path, {"a.ipynb": [RIGHT], "marks.old1.csv": b"older"})
    for _ in range(2):
        cardviz("mark", "a.ipynb", ".", "--out", "marks.csv", cwd=tmp_path)
    ours = (tmp_path / "marks.csv").read_bytes()
    assert ours.count(b"a.ipynb") == 1 and len(os.listdir(tmp_path)) == 3
    (tmp_path / "marks.csv").write_bytes(ours + b"late,,,")
    done = cardviz("mark", "a.ipynb", "--out", "marks.csv", cwd=tmp_path)
    assert "kept as marks.old2.csv" in done.stderr
    sheets = [(tmp_path / f"marks{end}.csv").read_bytes() for end in ("", ".old1", ".old2")]
    assert sheets == [ours, b"older", ours + b"late,,,"]


def test_untouched_lessons_earn_nothing_and_finished_ones_everything(mark, tmp_path):
    lessons = {path.name: path for path in shipped_lessons().glob("*.ipynb")}
    lessons["released.ipynb"] = ROOT / "tests/released/04_card_trick.ipynb"
    files = {f"new/{name}": path.read_bytes() for name, path in lessons.items()}
    files |= {f"done/{name}": finished(path) for name, path in lessons.items()}
    rows, done = mark(hand_in(tmp_path, files))
    for name, path in lessons.items():
        assert marks(rows[f"new/{name}"]) == dict.fromkeys(checked_names(path), 0), name
        assert marks(rows[f"done/{name}"]) == dict.fromkeys(checked_names(path), 1), name
        assert "cell " not in rows[f"done/{name}"]["notes"]
    assert "Try next" not in done.stdout


def test_a_learners_progress(cardviz, tmp_path):
    shutil.copy(ROOT / "tests/released/04_card_trick.ipynb", tmp_path)
    hand_in(tmp_path, {"01_riffle_shuffle.ipynb": [RIGHT]})
    assert cardviz("mark", tmp_path).stdout.splitlines() == [
        "Notebook                 Total",
        "01_riffle_shuffle.ipynb  1 of 1",
        "    done:    divisions",
        "04_card_trick.ipynb      0 of 3",
        "    not yet: perform_trick, arrange_trick, last_card",
        "",
        'Try next: perform_trick, in 04_card_trick.ipynb. Stuck? Run cv.hint("perform_trick").',
    ]
