import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardviz.classroom import pages, worksheets
from cardviz.classroom.lab import shipped_lessons


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def mine(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    cells = [new_markdown_cell("# Cats & dogs < 3"), new_code_cell("print('<b>', 6 * 7)")]
    nbformat.write(new_notebook(cells=cells), folder / "my lesson.ipynb")
    return folder


def test_the_site_is_whole_and_its_links_lead_somewhere(site):
    counts = [len(list(site.glob(f"{where}*.html"))) for where in ("", "slides/", "worksheets/")]
    lessons = len(list(shipped_lessons().glob("*.ipynb")))
    # Contents; no slides for lesson 0; a sheet and its key, and the cut-out cards.
    assert counts == [lessons + 1, lessons - 1, 2 * len(worksheets.SHEETS) + 1]
    for page in site.rglob("*.html"):
        links = re.findall(r'<a href="([^"#]+)"', page.read_text(encoding="utf-8"))
        assert [link for link in links if not (page.parent / link).is_file()] == []
    lesson = (site / "02_counting_shuffles.html").read_text(encoding="utf-8")
    assert "<math" in lesson and "\\binom" not in lesson and "For the sliders" in lesson
    assert lesson.count("<summary>Solution") == 3 and "not attempted" not in lesson
    assert "Step back through your run" in (site / "00_start_here.html").read_text(encoding="utf-8")


def test_an_answer_stays_inside_its_fold():
    html = pages.markdown("<details><summary>Answer</summary>\n\nNo.\n\n</details>")
    assert html.index("No.") < html.index("</details>")
    assert "<b>" not in pages.markdown(r"$\text{<b>}$")


def test_a_teachers_unrun_copy_is_run_and_left_unchanged(cardviz, mine, tmp_path):
    before = contents(mine)
    assert "[1/1] my lesson.ipynb" in cardviz("export", tmp_path / "site", "--from", mine).stderr
    page = (tmp_path / "site/my lesson.html").read_text(encoding="utf-8")
    assert "&lt;b&gt; 42" in page and "<title>Cats &amp; dogs &lt; 3" in page
    assert contents(mine) == before


@pytest.mark.parametrize(
    "broken", ["{", "[]", nbformat.writes(new_notebook(cells=[new_code_cell("1/0")]))]
)
def test_a_broken_notebook_is_named_and_the_last_export_survives(cardviz, mine, tmp_path, broken):
    site = tmp_path / "site"
    cardviz("export", site, "--from", mine)
    before = contents(site)
    (mine / "oops.ipynb").write_text(broken)
    done = cardviz("export", site, "--from", mine)
    [message] = [line for line in done.stderr.splitlines() if not re.match(r"\[\d/2\] ", line)]
    assert done.returncode == 2 and message.startswith("cardviz: oops.ipynb")
    assert before and contents(site) == before


def test_it_runs_this_python_and_keeps_the_kernels_noise_to_itself(cardviz, mine, tmp_path):
    (spec := tmp_path / "data/kernels/python3").mkdir(parents=True)
    kernel = {"argv": ["their-python"], "display_name": "Theirs", "language": "python"}
    (spec / "kernel.json").write_text(json.dumps(kernel))
    (mine / "random.py").write_text("raise SystemExit('my own random.py')")
    (mine / "helper.py").write_text("ANSWER = 6 * 7")
    cell = new_code_cell("import helper, os, random; os.write(2, b'noise'); helper.ANSWER * 1001")
    nbformat.write(new_notebook(cells=[cell]), mine / "my lesson.ipynb")
    theirs = {"JUPYTER_PATH": str(tmp_path / "data")}
    done = cardviz("export", tmp_path / "site", "--from", mine, "--run", **theirs)
    assert (done.returncode, done.stderr) == (0, "[1/1] my lesson.ipynb\n")
    assert "42042" in (tmp_path / "site/my lesson.html").read_text(encoding="utf-8")


def test_pages_that_were_cut_short_are_completed(cardviz, site, tmp_path):
    (tmp_path / "index.html").write_bytes((site / "index.html").read_bytes()[:1000])
    (tmp_path / "00_start_here.html").touch()
    assert cardviz("export", tmp_path).returncode == 0
    for name in ("index.html", "00_start_here.html"):
        assert (tmp_path / name).read_bytes() == (site / name).read_bytes()


def test_it_replaces_only_its_own_unedited_files(cardviz, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert [cardviz("export", tmp_path, "--seed", seed).returncode for seed in (1, 2)] == [0, 0]
    index = tmp_path / "index.html"
    index.write_bytes(index.read_bytes().replace(b"Algorithms", b"My algorithms"))
    before = contents(tmp_path)
    done = cardviz("export", tmp_path)
    assert done.returncode == 2 and "index.html" in done.stderr
    assert contents(tmp_path) == before and before[tmp_path / "notes.txt"] == b"mine"


@pytest.mark.parametrize("lesson", worksheets.SHEETS)
def test_each_seed_is_its_own_sheet(lesson):
    sheets = [worksheets.problems(lesson, seed) for seed in range(30)]
    assert len({repr(sheet) for sheet in sheets}) == 30 and sheets[3] == worksheets.problems(
        lesson, 3
    )
    assert 'class="answer"' not in worksheets.sheet(lesson, "", 1, key=False)
    assert worksheets.sheet(lesson, "", 1, key=True).count('class="answer"') == len(sheets[1])
