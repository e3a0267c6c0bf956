import xml.etree.ElementTree as xml

import pytest
from PIL import Image

import cardviz as cv
from cardviz.topics.sorts.plain import SORTS
from cardviz.views import shapes
from cardviz.views.layout import TABLE_WIDTHS, lay_out, positions, scene

PACK = cv.new_deck(seed=1)
PLAYERS = {
    "divisions": lambda: cv.show_divisions("2345678"),
    "one card": lambda: cv.show_riffle("A"),
    "riffle": lambda: cv.show_riffle("2345"),
    "big riffle": lambda: cv.show_riffle(range(104)),
    "recursion": lambda: cv.show_recursion("234", "5678"),
    "route": lambda: cv.show_route(PACK),
    "faro": lambda: cv.show_faro(range(9), out=False),
    "trick": lambda: cv.show_trick(13),
    "big trick": lambda: cv.show_trick(104),
    "performance": lambda: cv.show_performance("3 1 4 5 2"),
    "ties": lambda: cv.show_piles("2 2 2 1 1", stack_equal=True),
    "pack": lambda: cv.show_patience(PACK),
    "one pile": lambda: cv.show_patience(range(104, 0, -1)),
    "many piles": lambda: cv.show_patience(range(52)),
    "longest": lambda: cv.show_longest(PACK),
    "race": lambda: cv.show_race(cv.make_deck("many ties", 12)),
    "watch": lambda: cv.watch(SORTS["mergesort"], [3, 1, 2, 2]),
} | {name: lambda name=name: cv.show_sort(PACK[:13], name) for name in SORTS}


@pytest.mark.parametrize("name", PLAYERS)
def test_every_step_draws_its_own_cards_on_the_table(name):
    player = PLAYERS[name]()
    film, layouts = player._film, [lay_out(player._film, width) for width in TABLE_WIDTHS]
    for index, (step, frame) in enumerate(zip(player.steps, film.frames, strict=True)):
        drawn = {
            film.headings[heading][0]: [film.sprites[sprite][0] for sprite in sprites]
            for heading, sprites in frame.slots.values()
            if film.headings[heading][1] != "tree"
        }
        assert drawn == {name: list(map(str, pile)) for name, pile in step.piles.items()}
        for layout in layouts:
            spots = list(positions(film, layout, index).values())
            assert len(set(spots)) == len(spots) == sum(map(len, drawn.values())) + len(step.tree)
            assert all(0 < x < layout.width - 26 and 0 < y < layout.height - 26 for x, y in spots)
        assert (
            len(
                xml.fromstring(
                    shapes.svg_document(shapes.svg(scene(film, layouts[1], index)), 1, 1)
                )
            )
            > 2
        )


def test_a_card_keeps_its_sprite_as_it_travels():
    film = cv.show_performance(cv.arrange_trick(9))._film
    assert len(film.sprites) == 9


def test_output_is_the_same_every_time():
    assert cv.show_patience(PACK)._repr_html_() == cv.show_patience(PACK)._repr_html_()


def test_saving(tmp_path):
    player = cv.show_piles(["<b>&", "'\"\0", "</script>"])
    for kind in ("html", "svg", "gif"):
        player.save(tmp_path / f"run.{kind}")
        player.save(tmp_path / f"run.{kind}")  # its own file may be replaced
    assert "<b>&" not in (tmp_path / "run.html").read_text(encoding="utf-8")
    assert "<b>&" in "".join(xml.parse(tmp_path / "run.svg").getroot().itertext())
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames > len(player.steps)


def test_saving_spares_other_files(tmp_path):
    (notes := tmp_path / "notes.html").write_text("mine")
    with pytest.raises(FileExistsError):
        cv.show_trick(2).save(notes)
    with pytest.raises(ValueError, match=".html, .svg or .gif"):
        cv.show_trick(2).save(tmp_path / "run.mp4")
    assert notes.read_text() == "mine"
