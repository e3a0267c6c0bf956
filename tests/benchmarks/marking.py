"""`cardviz mark` against `jupyter execute`: python -m tests.benchmarks.marking [COPIES [LESSON]]"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cardviz as cv
from cardviz.classroom.lab import shipped_lessons
from cardviz.practice.exercise import all_exercises
from tests.benchmarks.timing import CARDVIZ, best, row

CHECKED = re.compile(r"^cv\.check\((\w+)\)", re.MULTILINE)


def checked_names(lesson):
    cells = json.loads(lesson.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return [name for name in CHECKED.findall(code) if name in built_in_names()]


def built_in_names():
    return {name for name, task in all_exercises().items() if task.built_in}


def finished(lesson):
    """The lesson, with each worked solution pasted in above its check."""

    def solved(check):
        return f"{cv.solution(check[1])}\n{check[0]}" if check[1] in built_in_names() else check[0]

    notebook = json.loads(lesson.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = CHECKED.sub(solved, "".join(cell["source"]))
    return json.dumps(notebook).encode()


def run(*command):
    environment = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"}
    subprocess.run(command, check=True, capture_output=True, env=environment)


def rows(copies=120, lesson_number="01"):
    [lesson] = shipped_lessons().glob(f"{lesson_number}_*.ipynb")
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cores) as pool:
        paths = [Path(folder, f"{number}.ipynb") for number in range(int(copies))]
        for path in paths:
            path.write_bytes(finished(lesson))
        out = Path(folder, "marks.csv")
        ours = best(lambda: run(*CARDVIZ, "mark", folder, "--out", out), 1)
        sheet = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
        assert [int(line["total"]) for line in sheet] == [len(checked_names(lesson))] * len(paths)

        def execute(path):
            run(sys.executable, "-m", "jupyter", "execute", path)

        baseline = best(lambda: list(pool.map(execute, paths)), 1)
    yield row(f"mark {copies} of lesson {lesson_number}, on {cores} cores", ours, baseline, 3)


if __name__ == "__main__":
    print(*rows(*sys.argv[1:]))
