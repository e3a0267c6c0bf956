"""Build the offline site in memory, and only then write it."""

import os
from collections.abc import Callable
from pathlib import Path

from cardviz.classroom import notebooks, pages, worksheets
from cardviz.classroom.lab import FIRST_LESSON, is_cut_short
from cardviz.views.files import is_unedited, sealed, write_whole


def export(
    folder: Path, source: Path, seed: int, run: bool, progress: Callable[[str], None]
) -> None:
    files = {
        folder / name: sealed(text.replace("\r\n", "\n").encode(errors="replace"))
        for name, text in _build(source, seed, run, progress).items()
    }
    in_the_way = [
        str(path)
        for path in dict.fromkeys(path.parent for path in files)
        if path.exists() and not path.is_dir()
    ] + [
        str(path)
        for path, content in files.items()
        if os.path.lexists(path) and not is_unedited(path) and not is_cut_short(path, content)
    ]
    if in_the_way:
        raise ValueError(
            f"Nothing was written, because cardviz didn't write, or someone has since edited: "
            f"{', '.join(in_the_way)}. Move that away, or choose another folder."
        )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def _build(source: Path, seed: int, run: bool, progress: Callable[[str], None]) -> dict[str, str]:
    paths = sorted(p for p in source.glob("*.ipynb") if not p.name.startswith("."))
    if not paths:
        raise ValueError(f"There are no notebooks in {source}.")
    if any(path.stem.lower() == "index" for path in paths):
        raise ValueError("index.ipynb would take the place of the contents page. Rename it.")
    books = {path: notebooks.read(path) for path in paths}
    titles = [pages.title_of(book, path.stem) for path, book in books.items()]
    files, contents = {}, []
    for index, (path, book) in enumerate(books.items()):
        progress(f"[{index + 1}/{len(paths)}] {path.name}")
        if run or notebooks.needs_running(book):
            notebooks.run(book, path)
        notebooks.keep_stills(book, path)
        title, page, extras = titles[index], f"{path.stem}.html", {}
        try:
            if path.name != FIRST_LESSON:
                extras["Slides"] = f"slides/{page}"
                files[extras["Slides"]] = pages.slide_deck(book, title, source)
            if path.stem in worksheets.SHEETS:
                for name, end in (("Worksheet", ""), ("Answer key", "_key")):
                    extras[name] = f"worksheets/{path.stem}{end}.html"
                    files[extras[name]] = worksheets.sheet(path.stem, title, seed, key=bool(end))
            neighbours = [
                (form.format(titles[other]), f"{paths[other].stem}.html")
                for other, form in ((index - 1, "← {}"), (index + 1, "{} →"))
                if 0 <= other < len(paths)
            ]
            navigation = pages.links([("Contents", "index.html"), *neighbours])
            files[page] = pages.lesson_page(book, title, source, navigation)
        except (ValueError, OSError, RuntimeError) as error:  # such as a missing attachment
            raise ValueError(f"{path.name} can't be exported: {error}") from None
        link, more = pages.links([(title, page)]), pages.links(extras.items())
        contents.append(f"<li><b>{link}</b><span>{more}</span></li>")
    files["worksheets/cards.html"] = worksheets.cut_out_cards()
    files["index.html"] = pages.document(
        "Algorithms from a deck of cards",
        "<main><h1>Algorithms from a deck of cards</h1>"
        "<p>These pages need no Python and no network. The cards move; for the sliders and the "
        "checked exercises, open the lessons with <code>cardviz lab</code>.</p>"
        f'<ul class="contents">{"".join(contents)}</ul>'
        '<p><a href="worksheets/cards.html">Cut-out cards</a></p></main>',
        "site.css",
    )
    return files
