"""A trace as pictures that need no script: one step, a filmstrip, or a GIF."""

import base64
import io
import textwrap
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from cardviz.cards.deck import SUIT_SYMBOLS
from cardviz.cards.words import say
from cardviz.tracing.step import Step, Trace
from cardviz.views import shapes
from cardviz.views.film import Film
from cardviz.views.layout import Layout, lay_out, moved_to, positions, scene
from cardviz.views.shapes import FELT, Palette, Shape

SIGNATURE = "Made by cardviz"
FILMSTRIP_FRAMES = 24
GIF_FRAMES = 400


def describe(step: Step) -> str:
    return "; ".join(f"{name}: {say(*pile) or 'empty'}" for name, pile in step.piles.items())


def image_tag(document: str, alt: str) -> str:
    """An <img>, the one kind of picture that an untrusted notebook still shows."""
    data = base64.b64encode(document.encode()).decode()
    return (
        f'<img alt="{escape(alt)}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
    )


def still(film: Film, index: int, step: Step, palette: Palette = FELT, width: int = 840) -> str:
    layout = lay_out(film, width)
    body = shapes.svg(scene(film, layout, index), palette)
    return image_tag(shapes.svg_document(body, layout.width, layout.height), describe(step))


def picture(
    step: Step, palette: Palette = FELT, width: int = 840, flag: tuple[int, int] | None = None
) -> str:
    """One step by itself. `flag` picks out one card, by its pile's index and its own."""
    film = Film(Trace("", (step,)))
    if flag and flag[0] in (frame := film.frames[0]).slots:
        flagged = [s for s in frame.slots[flag[0]][1][flag[1] : flag[1] + 1] if s is not None]
        film.frames[0] = frame._replace(lit=flagged, marked=flagged)
    return still(film, 0, step, palette, width)


def _spread(count: int, most: int) -> list[int]:
    return sorted({round(i * (count - 1) / (most - 1)) for i in range(most)})


def _captions(
    trace: Trace, layout: Layout, chosen: list[int]
) -> tuple[int, int, list[list[Shape]]]:
    """The size of a captioned frame, and the words under each chosen step."""
    width = max(layout.width, 560)
    across = int((width - 28) / shapes.text_width("x", 15) * 1.1)
    captions = []
    for index in chosen:
        step = trace.steps[index]
        lines = textwrap.wrap(f"Step {index + 1}: {step.narration}", across, max_lines=3)
        rows = [(line, "chalk") for line in lines]
        if step.line:
            code = trace.listing[step.line - 1].strip()
            rows.insert(0, (textwrap.shorten(code, across, placeholder="..."), "lit"))
        captions.append(
            [
                Shape("label", 14, layout.height + 10 + 21 * row, width * 1.1, 15, ink, text=line)
                for row, (line, ink) in enumerate(rows)
            ]
        )
    return width, layout.height + 21 * max(map(len, captions)) + 4, captions


def filmstrip(trace: Trace, film: Film) -> bytes:
    layout = lay_out(film, 600)
    chosen = _spread(len(trace.steps), FILMSTRIP_FRAMES)
    width, height, captions = _captions(trace, layout, chosen)
    across = min(3, len(chosen))
    drawn = []
    for place, (index, caption) in enumerate(zip(chosen, captions)):
        frame = [Shape("box", 0, 0, width, height, "table"), *scene(film, layout, index), *caption]
        drawn += moved_to(frame, place % across * (width + 10), place // across * (height + 10))
    body = f"<title>{shapes.xml_text(trace.title)}</title>{shapes.svg(drawn)}"
    size = across * (width + 10) - 10, -(-len(chosen) // across) * (height + 10) - 10
    return f"<!-- {SIGNATURE} -->{shapes.svg_document(body, *size)}".encode()


def gif(trace: Trace, film: Film) -> bytes:
    from PIL import Image

    layout = lay_out(film, 840)
    chosen = _spread(len(trace.steps), GIF_FRAMES)
    width, height, captions = _captions(trace, layout, chosen)
    between = min(7, GIF_FRAMES // len(chosen))

    def frames() -> Iterator[tuple[list[Shape], int]]:
        old = positions(film, layout, 0)
        for index, caption in zip(chosen, captions):
            new = positions(film, layout, index)
            moving = {
                sprite: old[sprite] for sprite in new if old.get(sprite, new[sprite]) != new[sprite]
            }
            for tick in range(1, between if moving else 0):
                t = (tick / between) ** 2 * (3 - 2 * tick / between)
                at = {
                    s: (x + (new[s][0] - x) * t, y + (new[s][1] - y) * t)
                    for s, (x, y) in moving.items()
                }
                yield scene(film, layout, index, at) + caption, 50
            yield scene(film, layout, index) + caption, 2500 if index == chosen[-1] else 900
            old = new

    # One palette for every frame, so that nothing flickers: blends of the colours that meet.
    palette = Image.new("P", (1, 1))
    palette.putpalette(_blends())
    images, durations = [], []
    for drawn, duration in frames():
        image = _paint(drawn, width, height)
        images.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
        durations.append(duration)
    file = io.BytesIO()
    options: dict[str, Any] = {"duration": durations, "loop": 0, "comment": SIGNATURE}
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], **options)
    return file.getvalue()


def _blends() -> list[int]:
    from PIL.ImageColor import getrgb

    return [
        round(low + (high - low) * part / 6)
        for ground in ("table", "card", "tint")
        for colour in FELT.values()
        for part in range(7)
        for low, high in zip(getrgb(FELT[ground]), getrgb(colour))
    ]


@cache
def _font(size: float) -> Any:
    from matplotlib import get_data_path
    from PIL import ImageFont

    return ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans-Bold.ttf"), size)


def _paint(drawn: list[Shape], width: int, height: int) -> Any:
    """At twice the size and then halved, because Pillow doesn't smooth its edges."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (2 * width, 2 * height), FELT["table"])
    pen = ImageDraw.Draw(image)
    for shape in drawn:
        x, y, w, h = (2 * length for length in shape[1:5])
        fill, stroke = FELT.get(shape.fill), FELT.get(shape.stroke)
        if shape.kind == "box":
            pen.rounded_rectangle((x, y, x + w, y + h), min(10, h / 2), fill, stroke, 2)
        elif shape.kind == "line":
            pen.line((x, y, x + w, y + h), stroke, 4)
        elif shape.kind == "suit":
            pen.text((x, y - h / 18), SUIT_SYMBOLS[shape.text], fill, _font(h * 1.3), "mm")
        elif text := " ".join(shape.text.split()):
            size = round(h * min(1, w / max(1, _font(h).getlength(text))))
            pen.text((x, y), text, fill, _font(size), "ms" if shape.kind == "text" else "ls")
    return image.reduce(2)
