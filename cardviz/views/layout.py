"""Where everything lies on a table of a given width. No place moves during a film."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from cardviz.views import shapes
from cardviz.views.film import Film, Slot
from cardviz.views.shapes import CHIP_HEIGHT, HEIGHT, LANE, SPREAD, WIDTH, Shape

TABLE_WIDTHS = (1140, 840, 600, 340)
_MARGIN, _HEADING, _NUMBERS, _COLUMN_PITCH, _COLUMN_CARDS = 14, 30, 19, 27, 13
Point = tuple[float, float]


class Layout(NamedTuple):
    width: int
    height: int
    origins: list[Point]  # of each slot
    spots: list[list[Point]]  # of each card in each slot
    feet: list[list[Point]]  # where arrows stand: at each position from -1 to one past the end
    edges: list[Shape | None]  # from each of the tree's nodes to its parent


def lay_out(film: Film, table_width: int) -> Layout:
    room = table_width - 2 * _MARGIN
    rows = [slot.size for slot in film.slots if slot.kind == "row"]
    longest = max(rows, default=0)
    is_roomy = longest * SPREAD - 6 <= room and (len(rows) < 5 or sum(rows) < 25)
    fan = shapes.fan_pitch(text for text, kind in film.sprites if kind == "card")
    layout = Layout(0, 0, [], [], [], [])
    x = y = right = bottom = 0.0
    for index, slot in enumerate(film.slots):
        w, h = WIDTH, HEIGHT
        feet: list[Point] = []
        if slot.kind == "tree":
            w, h, points = film.node_width, CHIP_HEIGHT, _tree(film, room)
        elif slot.kind == "column":
            points = _column(slot)
        else:
            drop = HEIGHT + (_NUMBERS if slot.is_numbered else 3)
            h = drop + slot.lanes * LANE if slot.lanes else HEIGHT
            # Positions are easier to follow in one line, so only a phone wraps them.
            length = 2000 if slot.is_spread and table_width > TABLE_WIDTHS[-1] else room
            points, feet = _row(
                slot, length, SPREAD if slot.is_spread or is_roomy else fan, h, drop
            )
        labels = [s.x + s.w for key in slot.headings for s in shapes.heading(*key)]
        inset = slot.overhang * 2 // 3
        extent = int(max(w + max(px for px, _ in points), *labels)) + 2 * inset
        before = film.slots[index - 1]
        # Piles start a line of their own, unless the rows leave most of this one free.
        piles_begin = slot.kind == "column" and before.kind == "row" and x > room / 2
        # A whole deck has a line to itself, so that its two packets stay side by side.
        sizes = {s.size == longest for s in (slot, before) if s.headings[0][1] == "deck"}
        if x and (x + extent > room or piles_begin or len(sizes) == 2):
            x, y = 0, bottom + 8
        left, top = int(_MARGIN + x + inset), int(_MARGIN + y + _HEADING - 4)
        layout.origins.append((left, top))
        layout.spots.append([(left + px, top + py) for px, py in points])
        layout.feet.append([(left + px, top + py) for px, py in feet])
        right = max(right, x + extent)
        bottom = max(bottom, y + _HEADING + h + max(py for _, py in points))
        x += extent + (8 if slot.kind == "column" else 28)
    if film.paths:
        nodes = zip(film.paths, layout.spots[-1])
        centre = {path: (x + film.node_width / 2, y + 13) for path, (x, y) in nodes}
        for path, (cx, cy) in centre.items():
            px, py = centre.get(path[:-1], (cx, cy))
            edge = Shape("line", cx, cy, px - cx, py - cy, stroke="faint")
            layout.edges.append(edge if path else None)
    width, height = max(right + 2 * _MARGIN, 200), max(bottom, 60) + 2 * _MARGIN
    return layout._replace(width=int(width), height=int(height))


def _column(slot: Slot) -> list[Point]:
    """A tall pile is squared up, as a real one is, until it is no taller than thirteen cards."""
    size = max(slot.size, 1)
    pitch = min(_COLUMN_PITCH, _COLUMN_PITCH * _COLUMN_CARDS / size)
    return [(0, round(i * pitch)) for i in range(size)]


def _row(
    slot: Slot, room: int, pitch: int, height: int, drop: int
) -> tuple[list[Point], list[Point]]:
    size = max(slot.size, 1)
    lines = -(-size // ((room - WIDTH - slot.overhang * 4 // 3) // pitch + 1))
    across = -(-size // lines)
    points: list[Point] = [(i % across * pitch, i // across * (height + 6)) for i in range(size)]
    if not slot.lanes:
        return points, []
    feet = [(x + min(pitch, WIDTH) // 2, y + drop) for x, y in points]
    before, past = feet[0][0] - shapes.OFF_END, feet[-1][0] + shapes.OFF_END
    return points, [(before, drop), *feet, (past, feet[-1][1])]


def _tree(film: Film, room: int) -> list[Point]:
    """Leaves side by side, each parent midway; on its side if that would be too wide."""
    parents = {path[:-1] for path in film.paths if path}
    leaves = [path for path in film.paths if path not in parents]
    across: dict[tuple[int, ...], float] = {leaf: index for index, leaf in enumerate(leaves)}
    for path in sorted(parents, key=len, reverse=True):
        children = [across[child] for child in ((*path, 0), (*path, 1)) if child in across]
        across[path] = sum(children) / len(children)
    pitch = film.node_width + 8
    if len(leaves) * pitch <= room + 8:
        pitch = min(max(pitch, 50), (room + 8) // len(leaves))
        return [(int(across[path] * pitch), len(path) * 38 + 4) for path in film.paths]
    return [(len(path) * (pitch + 8), int(across[path] * 32) + 4) for path in film.paths]


def positions(film: Film, layout: Layout, index: int) -> dict[int, Point]:
    """Each visible sprite's place in one frame, back to front."""
    frame = film.frames[index]
    moving_last = sorted(
        frame.slots.items(), key=lambda item: not set(frame.lit).isdisjoint(item[1][1])
    )
    found = {
        sprite: spot
        for slot, (_, sprites) in moving_last
        for sprite, spot in zip(sprites, layout.spots[slot])
        if sprite is not None
    }
    for sprite, slot, position, lane in frame.arrows:
        x, y = layout.feet[slot][position + 1]
        found[sprite] = x, y + lane * LANE
    return found


def pieces(
    film: Film, layout: Layout, index: int, at: Mapping[int, Point] | None = None
) -> Iterator[tuple[tuple[Shape, ...], Point]]:
    """What lies on the table in one frame, and where. `at` moves sprites, between two frames.

    `Table.show` in table.js is its twin.
    """
    frame, covered = film.frames[index], set()
    for slot, (heading, sprites) in frame.slots.items():
        name, kind = film.headings[heading]
        spots, feet = layout.spots[slot], layout.feet[slot]
        yield shapes.heading(name, kind), layout.origins[slot]
        if kind == "tree":
            edges = zip(layout.edges, sprites)
            yield from (((edge,), (0, 0)) for edge, node in edges if edge and node is not None)
            continue
        for position, sprite in enumerate(sprites):
            if name in film.numbered and feet:
                yield shapes.number(position), feet[position + 1]
            if sprite is None:
                yield shapes.OUTLINE, spots[position]
            elif position and 0 < spots[position][0] - spots[position - 1][0] < WIDTH:
                covered.add(sprites[position - 1])
    for sprite, spot in {**positions(film, layout, index), **(at or {})}.items():
        states = {"": True, "open": sprite not in covered, "lit": sprite in frame.lit}
        states |= {"marked": sprite in frame.marked, "hidden": sprite in frame.hidden}
        yield tuple(shape for shape in film.shapes_of(sprite) if states[shape.when]), spot


def scene(film: Film, layout: Layout, index: int) -> list[Shape]:
    drawn = [Shape("box", 0, 0, layout.width, layout.height, "table")]
    for group, spot in pieces(film, layout, index):
        drawn += moved_to(group, *spot)
    return drawn


def moved_to(drawn: Iterable[Shape], x: float, y: float) -> list[Shape]:
    return [shape._replace(x=shape.x + x, y=shape.y + y, when="") for shape in drawn]
