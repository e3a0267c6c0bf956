"""The player: a still picture that a small script brings to life."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from cardviz.cards.words import plural, say
from cardviz.tracing.step import Step, Trace
from cardviz.views import shapes, stills
from cardviz.views.film import Film
from cardviz.views.layout import TABLE_WIDTHS, lay_out, sprite_shapes


@cache
def _element() -> tuple[str, str]:
    """The custom element's name, and the script that defines it.

    The name holds a hash of the code, so outputs saved by different releases can share a page.
    """
    here = Path(__file__)
    files = (here.with_name(name) for name in ("table.js", "player.js", "player.css"))
    table, controls, style = (file.read_text(encoding="utf-8") for file in files)
    lines = (line.strip() for line in (table + controls).splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("//"))
    look = {"palette": shapes.FELT, "suits": shapes.SUIT_PATHS, "font": shapes.FONT}
    values = [" ".join(style.split()), {**look, "card": (shapes.WIDTH, shapes.HEIGHT)}]
    tag = "cardviz-player-" + hashlib.sha256(f"{code}{values}".encode()).hexdigest()[:6]
    arguments = json.dumps([tag, *values]).replace(":host", tag)
    code = f"if (customElements.get(TAG)) return;\n{code}"
    return tag, f"<script>((TAG, STYLE, LOOK) => {{\n{code}\n}})(...{arguments})</script>"


def script() -> str:
    return _element()[1]


def page(title: str, body: str, head: str = "") -> str:
    """A whole HTML page, which the browser itself keeps off the network."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += "script-src 'unsafe-inline' 'unsafe-eval'"
    return (
        f"<!doctype html>\n<!-- {stills.SIGNATURE} -->\n"
        '<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>{head}</head>\n'
        f"<body>{body}</body></html>\n"
    )


@dataclass(frozen=True, repr=False)
class Player:
    """An algorithm's run, step by step. It displays itself in a notebook.

    >>> import cardviz as cv
    >>> player = cv.show_trick(2)
    >>> player.result, player.steps[1].narration
    ([2, 1], 'Undo the reveal of 2: put it back on top.')
    """

    _trace: Trace
    _mode: str = ""
    _opens_at: int = 0

    @property
    def steps(self) -> tuple[Step, ...]:
        """Each has `piles`, `moved`, `line`, `counters` and `narration`."""
        return self._trace.steps

    @property
    def listing(self) -> tuple[str, ...]:
        """The code beside the cards. A step's `line` counts from 1 in it."""
        return self._trace.listing

    @property
    def result(self) -> Any:
        """What the algorithm returned."""
        return self._trace.result

    def autoplay(self) -> "Player":
        """The same player, starting by itself when it comes into view."""
        return replace(self, _mode="autoplay")

    def predict(self) -> "Player":
        """The same player, stopping before each telling move to ask what will happen."""
        if not any(step.question for step in self.steps):
            raise ValueError(
                "This run has no move to predict. Try a few more cards, in show_riffle, "
                "show_recursion, show_trick, show_piles or show_patience."
            )
        return replace(self, _mode="predict", _opens_at=0)

    def at(self, step: int) -> "Player":
        """The same player, opening at an index into `steps`; -1 is the end."""
        if step not in range(-len(self.steps), len(self.steps)):
            raise ValueError(f"The steps go from 0 to {len(self.steps) - 1}; {step!r} isn't one.")
        return replace(self, _opens_at=int(step) % len(self.steps))

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a page (.html), a filmstrip (.svg) or an animation (.gif).

        A file that cardviz didn't write is replaced only with `overwrite=True`.
        """
        file = Path(path)
        makers: dict[str, Callable[[], bytes]] = {
            ".html": self._page,
            ".svg": lambda: stills.filmstrip(self._trace, self._film),
            ".gif": lambda: stills.gif(self._trace, self._film),
        }
        if file.suffix.lower() not in makers:
            raise ValueError(f"{file.name!r} must end in .html, .svg or .gif.")
        if not overwrite and file.is_file():
            with file.open("rb") as existing:
                start = existing.read(2000)
            if start and stills.SIGNATURE.encode() not in start:
                raise FileExistsError(
                    f"{file} exists, and cardviz didn't write it. Pick another name."
                )
        file.write_bytes(makers[file.suffix.lower()]())

    def __repr__(self) -> str:
        return f"<Player: {self._trace.title}, {plural(len(self.steps), 'step')}>"

    def _repr_html_(self) -> str:
        return self._html(poster=True) + script()

    def _page(self) -> bytes:
        title = self._trace.title
        style = "<style>html{color-scheme:light dark;background:Canvas;font-family:sans-serif}"
        style += "main{max-width:75rem;margin:auto}h1{font-size:1.2rem}</style>"
        body = f"<main><h1>{escape(title)}</h1>{self._repr_html_()}</main>"
        return page(title, body, style).encode(errors="replace")

    @cached_property
    def _film(self) -> Film:
        return Film(self._trace)

    def _html(self, *, poster: bool) -> str:
        inside = ""
        if poster:
            # The middle of a run says most, unless it would give a prediction away.
            index = self._opens_at or (0 if self._mode == "predict" else len(self.steps) // 2)
            step = self.steps[index]
            inside = stills.still(self._film, index, step)
            inside += (
                f"<p>{escape(step.narration)} <em>(Step {index + 1} of {len(self.steps)}. "
                "Run this cell to play them all.)</em></p>"
            )
        data = json.dumps(self._data(), ensure_ascii=False, separators=(",", ":"), default=str)
        data = escape(data, quote=False).replace("'", "&#39;")
        tag = _element()[0]
        return f"<{tag} class=\"cardviz-player\" data-film='{data}'>{inside}</{tag}>"

    def _data(self) -> dict[str, Any]:
        film = self._film
        frames = []
        last_slots: dict[int, Any] = {}
        for step, frame in zip(self.steps, film.frames):
            changes: dict[int, Any] = dict.fromkeys(sorted(last_slots.keys() - frame.slots.keys()))
            changes |= {k: v for k, v in frame.slots.items() if last_slots.get(k) != v}
            counters = [[name, str(value)] for name, value in step.counters.items()]
            frames.append(
                [
                    changes,
                    frame.lit,
                    frame.marked,
                    step.line,
                    step.narration,
                    counters,
                    step.question,
                ]
            )
            last_slots = frame.slots
        table: dict[shapes.Shape, int] = {}  # cards share most of their shapes

        def indices(drawn: Iterable[shapes.Shape]) -> list[int]:
            return [table.setdefault(shape, len(table)) for shape in drawn]

        return {
            "title": self._trace.title,
            "listing": self.listing,
            "mode": self._mode,
            "opensAt": self._opens_at,
            "headings": [[key[0], indices(shapes.heading(*key))] for key in film.headings],
            "sprites": [
                [say(label), is_node, indices(sprite_shapes(film, sprite))]
                for sprite, (label, is_node) in enumerate(film.sprites)
            ],
            "shapes": list(table),
            "layouts": [lay_out(film, width)._asdict() for width in TABLE_WIDTHS],
            "frames": frames,
        }
