"""Give each card of a trace an identity, so that it can be seen to travel from step to step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardviz.cards.deck import Deck
from cardviz.cards.words import label
from cardviz.tracing.step import Pile, Place, Step, Trace
from cardviz.views import shapes

Face = tuple[str, str]  # a label, and its kind: card, node, pointer or tag
Sprites = tuple[int | None, ...]


@dataclass
class Slot:
    """A place on the table. Piles that are never seen together share one."""

    kind: str  # row, column or tree
    size: int = 0
    seen_in: int = 0  # a bit for each step
    headings: list[tuple[str, str]] = field(default_factory=list)
    is_numbered: bool = False
    lanes: int = 0  # of arrows under it
    overhang: int = 0  # how far an arrow stands off its ends

    @property
    def is_spread(self) -> bool:
        """Whether its cards lie side by side on any table, to leave room for their arrows."""
        return self.is_numbered and self.size <= 16


class Frame(NamedTuple):
    slots: dict[int, tuple[int, Sprites]]  # slot: its heading, and its sprites
    lit: list[int]
    marked: list[int]
    hidden: list[int]  # face down
    arrows: list[tuple[int, int, int, int]]  # a sprite, its slot, its position and its lane


def _kind(pile: tuple[Any, ...]) -> str:
    return "column" if isinstance(pile, Pile) else "deck" if isinstance(pile, Deck) else "row"


class Film:
    def __init__(self, trace: Trace) -> None:
        self.paths = sorted({node.path for step in trace.steps for node in step.tree})
        self.numbered = {pile for step in trace.steps for pile, _ in step.pointers.values()}
        self.slots: list[Slot] = []
        self.headings: list[tuple[str, str]] = []
        self.sprites: list[Face] = []
        self.frames: list[Frame] = []
        self._tree = trace.tree_title, "tree"
        self._homes = self._assign_slots(trace)
        self._idle: dict[Face, list[int]] = defaultdict(list)
        self._shown: dict[int, tuple[Any, ...]] = {}
        for step in trace.steps:
            self.frames.append(self._frame(step))
        self.node_width = shapes.chip_width(text for text, kind in self.sprites if kind == "node")

    def shapes_of(self, sprite: int) -> tuple[shapes.Shape, ...]:
        text, kind = self.sprites[sprite]
        if kind == "card":
            return shapes.card(text)
        return shapes.chip(text, self.node_width) if kind == "node" else shapes.arrow(text, kind)

    def _assign_slots(self, trace: Trace) -> dict[tuple[str, str], tuple[int, int]]:
        needs: dict[tuple[str, str], Slot] = {}
        for index, step in enumerate(trace.steps):
            for name, pile in step.piles.items():
                kind = _kind(pile)
                if not (need := needs.get((name, kind))):
                    need = needs[name, kind] = Slot(kind.replace("deck", "row"))
                need.seen_in |= 1 << index
                need.size = max(need.size, len(pile) + len(step.gaps.get(name, ())))
        if self.paths:
            needs[self._tree] = Slot("tree", len(self.paths))
        homes = {}
        order = ["row", "column", "tree"]
        for key, need in sorted(needs.items(), key=lambda item: order.index(item[1].kind)):
            free = (
                index
                for index, slot in enumerate(self.slots)
                if slot.kind == need.kind and not slot.seen_in & need.seen_in
            )
            index = next(free, len(self.slots))
            if index == len(self.slots):
                self.slots.append(Slot(need.kind))
            slot = self.slots[index]
            slot.size, slot.seen_in = max(slot.size, need.size), slot.seen_in | need.seen_in
            slot.headings.append(key)
            slot.is_numbered |= key[0] in self.numbered
            homes[key] = index, len(self.headings)
            self.headings.append(key)
        return homes

    def _frame(self, step: Step) -> Frame:
        homes = {name: self._homes[name, _kind(pile)] for name, pile in step.piles.items()}
        wanted = {home: step.row(name) for name, home in homes.items()}
        if step.tree:
            cards = {node.path: node.card for node in step.tree}
            wanted[self._homes[self._tree]] = tuple(cards.get(path) for path in self.paths)
        slots, arrived = self._cast(wanted)

        def find(cards: Sequence[Any], places: Sequence[Place] | None, among: Any) -> list[int]:
            if places is not None:
                return [s for n, i in places if (s := slots[homes[n][0]][1][i]) is not None]
            faces = {(label(card), "card") for card in cards}
            return (
                sorted(s for s in among if s is not None and self.sprites[s] in faces)
                if faces
                else []
            )

        def everyone() -> Any:
            return (sprite for _, row in slots.values() for sprite in row)

        lit = find(step.moved, step.moved_at, arrived) or find(step.moved, None, everyone())
        if step.tree:
            nodes = dict(zip(self.paths, slots[self._homes[self._tree][0]][1]))
            lit += [s for node in step.tree if node.lit and (s := nodes[node.path]) is not None]
        marked = find(step.marked, step.marked_at, everyone())
        hidden = [s for name in step.face_down for s in slots[homes[name][0]][1] if s is not None]
        return Frame(dict(sorted(slots.items())), lit, marked, hidden, self._arrows(step, homes))

    def _cast(
        self, wanted: dict[tuple[int, int], tuple[Any, ...]]
    ) -> tuple[dict[int, tuple[int, Sprites]], list[int]]:
        """Sprites for each slot, and those that are new to their places.

        Cards at the unchanged ends of a pile stay put. The rest are free to be matched by face.
        """
        before = self.frames[-1].slots if self.frames else {}
        slots, changed = {}, []
        freed: dict[Face, list[tuple[int, int]]] = defaultdict(list)

        def free(slot: int, sprites: Sprites) -> None:
            for sprite in sprites:
                if sprite is not None:
                    freed[self.sprites[sprite]].append((slot, sprite))

        def claim(slot: int, face: Face) -> int:
            if twins := freed.get(face):
                return twins.pop(next((i for i, (at, _) in enumerate(twins) if at == slot), 0))[1]
            if self._idle[face]:
                return self._idle[face].pop()
            self.sprites.append(face)
            return len(self.sprites) - 1

        for (slot, heading), pile in wanted.items():
            old = before[slot][1] if slot in before else ()
            if slot in before and self._shown[slot] == pile:
                slots[slot] = heading, old
                continue
            is_deck = self.headings[heading][1] == "deck"
            head, tail = _common_ends(self._shown[slot] if old else (), pile, is_deck)
            free(slot, old[head : len(old) - tail])
            middle = pile[head : len(pile) - tail]
            changed.append((slot, heading, old[:head], middle, old[len(old) - tail :]))
        self._shown = {slot: pile for (slot, _), pile in wanted.items()}
        for slot in before.keys() - self._shown.keys():
            free(slot, before[slot][1])

        arrived: list[int] = []
        for slot, heading, start, middle, end in changed:
            kind = "node" if self.slots[slot].kind == "tree" else "card"
            sprites = [
                None if card is None else claim(slot, (label(card), kind)) for card in middle
            ]
            slots[slot] = heading, (*start, *sprites, *end)
            arrived += [sprite for sprite in sprites if sprite is not None]
        for face, left_over in freed.items():
            self._idle[face] += [sprite for _, sprite in left_over]
        return slots, arrived

    def _arrows(
        self, step: Step, homes: dict[str, tuple[int, int]]
    ) -> list[tuple[int, int, int, int]]:
        """Each arrow takes the first lane under its row in which its name has room."""
        arrows = []
        taken: set[tuple[int, int, int]] = set()
        for kind, variables in (("pointer", step.pointers), ("tag", step.tags)):
            for name, (pile, position) in variables.items():
                slot = self.slots[index := homes[pile][0]]
                if slot.kind != "row":
                    continue
                if (name, kind) not in self.sprites:
                    self.sprites.append((name, kind))
                pitch = shapes.SPREAD if slot.is_spread else shapes.FAN
                inside = min(max(position, 0), slot.size - 1)
                middle = inside * pitch + (position - inside) * shapes.OFF_END
                half = int(shapes.arrow_width(name) / 2) + 2
                span, lane = range(middle - half, middle + half + 1), 0
                while any((index, lane, x) in taken for x in span):
                    lane += 1
                taken.update((index, lane, x) for x in span)
                slot.lanes = max(slot.lanes, lane + 1)
                if position in (-1, slot.size):
                    slot.overhang = shapes.WIDTH
                arrows.append((self.sprites.index((name, kind)), index, position, lane))
        return arrows


def _common_ends(old: tuple[Any, ...], new: tuple[Any, ...], tail_first: bool) -> tuple[int, int]:
    """With equal cards either end might have changed; a deck gives its cards from the top."""
    old, new, most = tuple(old), tuple(new), min(len(old), len(new))
    if tail_first:
        tail, head = _common_ends(old[::-1], new[::-1], False)
        return head, tail
    if old[:most] == new[:most]:
        return most, 0
    head = next(i for i in range(most) if old[i] != new[i])
    return head, next((i for i in range(most - head) if old[-1 - i] != new[-1 - i]), most - head)
