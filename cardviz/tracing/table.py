"""Follow each card from list to list, so that it can be drawn once, where it was last put.

Cards stay the plain values that they are. Each place in a list has a token beside it, and a value
that arrives somewhere takes its token from the places that the statement read.
"""

import operator
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from numbers import Real
from typing import Any, NamedTuple

from cardviz.cards.deck import RANKS, Card
from cardviz.cards.words import brief, label
from cardviz.tracing.comparisons import unwrap
from cardviz.tracing.step import MAX_CARDS


class Word(str):
    """Text that the code indexes, and that is therefore drawn as a row of letters."""


def items_of(value: Any) -> Any:
    """What a list, tuple, deque, array or word of ranks holds. None for anything else."""
    if isinstance(value, list | tuple | range):
        return value
    is_ranks = type(value) is str and value[1:] and set(value) <= set(RANKS)
    if is_ranks or isinstance(value, deque | Word):
        return list(value)
    if type(value).__name__ == "ndarray" and value.ndim:
        return value.tolist() if value.ndim == 1 else list(value)
    return None


def identity(row: Any) -> object:
    """The same for two names of one list, and for two views of the same part of an array."""
    return (row.ctypes.data, row.shape, row.strides) if hasattr(row, "ctypes") else id(row)


def face_of(item: Any) -> Any:
    """A card, or a few words for what can't be one: a mutable thing, or a number too long."""
    item = unwrap(item)
    if type(item).__module__ == "numpy" and not item.shape:
        item = item.item()
    if _is_labelled(item):
        return "".join(map(label, item))
    kind: Any = type(item)
    if kind.__repr__ is object.__repr__ and getattr(item, "__dict__", None):
        return " ".join(map(brief, vars(item).values()))  # and not its address
    too_long = isinstance(item, int) and abs(item) > 10**30
    return item if is_scalar(item) and not too_long else sys.intern(brief(item))


def _is_labelled(item: Any) -> bool:
    """A pair such as (2, "a") is one card, with a letter to tell it from its equals."""
    return isinstance(item, tuple) and [type(part) is str for part in item] == [False, True]


def is_scalar(value: Any) -> bool:
    return isinstance(unwrap(value), int | str | Card | Real) or _is_labelled(value)


@dataclass(eq=False)
class Token:
    """One card, however many lists have a copy of it."""

    face: Any


class Put(NamedTuple):
    row: "Row"
    position: int
    token: Token
    is_new: bool


@dataclass(eq=False)
class Row:
    owner: Any  # kept alive, so that no other list takes its id
    items: list[Any] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    stamps: list[int] = field(default_factory=list)  # when each card was put here
    gone: dict[Token, int] = field(default_factory=dict)  # the stamps of cards taken out
    first: frozenset[Token] = frozenset()  # the cards that it was made with


@dataclass
class Reads:
    """Where a statement's cards may come from, likeliest first."""

    picked: list[Token] = field(default_factory=list)  # by index, or by a variable's name
    taken: list[Token] = field(default_factory=list)  # out of a list
    among: list[Token] = field(default_factory=list)  # in a list that it names
    used: set[Token] = field(default_factory=set)

    def claim(self, face: Any, besides: Iterable[Token]) -> Token | None:
        unwanted = self.used.union(besides)
        for token in (*self.picked, *self.taken, *self.among):
            if token not in unwanted and is_same(token.face, face):
                self.used.add(token)
                return token
        return None


def is_same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) and bool(one == other))


class Change(NamedTuple):
    puts: list[Put]
    taken: list[tuple[Row, Token]]
    before: dict[Row, list[Token]]  # for each row that changed
    new: list[Row]

    def only_reorders(self, row: Row) -> bool:
        return Counter(self.before[row]) == Counter(row.tokens)


class Table:
    def __init__(self) -> None:
        self.rows: dict[object, Row] = {}
        self.clock = count(1)
        self._values: dict[object, Any] = {}

    def tokens_in(self, value: Any) -> list[Token]:
        rows = (self.rows.get(identity(part)) for _, part in rows_in("", value))
        return [token for row in rows if row for token in row.tokens]

    def look_at(self, row: Row, position: int) -> Token:
        """A card that is still in use comes back here. If it was put elsewhere, that was a copy."""
        token = row.tokens[position]
        for other in self.rows.values():
            if other is not row and token in other.tokens and token not in other.first:
                place = other.tokens.index(token)
                if other.stamps[place] > row.stamps[position]:
                    other.tokens[place] = Token(token.face)
        row.stamps[position] = next(self.clock)
        return token

    def show_whole(self, answer: Any) -> None:
        """At the end nothing is on its way anywhere, so every copy within a row is real."""
        for row in self.rows.values():
            row.tokens = [
                Token(token.face) if token in row.tokens[:index] else token
                for index, token in enumerate(row.tokens)
            ]
        for _, part in rows_in("", answer):
            self.rows[identity(part)].stamps = [next(self.clock)] * len(part)

    def update(
        self, values: Iterable[Any], reads: Reads, writes: list[tuple[Row, int]], held: set[Token]
    ) -> Change:
        """Catch up with the lists in `values`. `writes` count even if they changed nothing."""
        rows: dict[object, Row] = {}
        records, now = set(), next(self.clock)
        known, self._values = self._values, {identity(value): value for value in values}
        for key, value in self._values.items():
            for _, part in rows_in("", value):
                if key in known and identity(part) not in self.rows and len(part) > 1:
                    records.add(identity(part))  # such as results.append(order[:]), a real copy
                if identity(part) not in rows:
                    rows[identity(part)] = self.rows.get(identity(part)) or Row(part)
        new = [row for key, row in rows.items() if key not in self.rows]
        self.rows = rows

        change, vacant = Change([], [], {}, new), []
        for row in rows.values():
            items = items_of(row.owner)
            written = [position for target, position in writes if target is row]
            if (
                written
                or len(items) != len(row.items)
                or any(map(operator.is_not, items, row.items))
            ):
                before, stamps = list(row.tokens), dict(zip(row.tokens, row.stamps))
                positions, taken = _clear(row, list(items), written)
                if positions or taken:
                    change.before[row] = before
                change.taken.extend((row, token) for token in taken)
                row.gone |= {token: stamps[token] for token in taken}
                reads.taken += taken
                vacant += [(row, position) for position in positions]

        places = Counter(row for row, _ in vacant)
        for row, position in vacant:
            face = row.tokens[position].face
            # Only one card written over another can be moving within its row. Otherwise a list
            # that gains a card which it already has really holds it twice.
            overwrites = places[row] == 1 and len(row.tokens) == len(change.before[row])
            besides = () if overwrites else row.tokens
            token = None if identity(row.owner) in records else reads.claim(face, besides)
            row.tokens[position], row.stamps[position] = token or row.tokens[position], now
            change.puts.append(Put(row, position, row.tokens[position], token is None))
        for row in new:
            row.first = frozenset(row.tokens)
        self._keep_real_copies(change, held)
        return change

    def _keep_real_copies(self, change: Change, held: set[Token]) -> None:
        """A card written over one that is now lost is a second copy, and not a move."""
        for row, before in change.before.items():
            if before != row.tokens and change.only_reorders(row):  # so the whole row is in use
                row.stamps = [max(row.stamps, default=0)] * len(row.stamps)
            elif len(before) == len(row.tokens):
                kept = held.union(*(other.tokens for other in self.rows.values()))
                for index, (target, position, token, _) in enumerate(change.puts):
                    if target is row and before[position] not in kept and token in before:
                        row.tokens[position] = Token(token.face)
                        change.puts[index] = Put(row, position, row.tokens[position], True)


def _clear(row: Row, items: list[Any], written: list[int]) -> tuple[list[int], list[Token]]:
    """Give each changed place a new token. Returns those places, and the tokens that left."""
    faces, old = list(map(face_of, items)), [token.face for token in row.tokens]
    row.items = items
    if len(faces) == len(old):
        differing = (i for i, pair in enumerate(zip(faces, old)) if not is_same(*pair))
        positions = list(dict.fromkeys([*written, *differing]))
        taken = [row.tokens[position] for position in positions]
        for position in positions:
            row.tokens[position] = Token(faces[position])
        return positions, taken
    head = _common(faces, old)
    tail = _common(faces[head:][::-1], old[head:][::-1])
    positions, middle = list(range(head, len(faces) - tail)), slice(head, len(old) - tail)
    taken = row.tokens[middle]
    row.tokens[middle] = [Token(faces[position]) for position in positions]
    row.stamps[middle] = [0] * len(positions)
    return positions, taken


def _common(one: list[Any], other: list[Any]) -> int:
    differing = (i for i, pair in enumerate(zip(one, other)) if not is_same(*pair))
    return next(differing, min(len(one), len(other)))


def rows_in(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A value as named rows: itself, or each sequence inside it. None if it is too big to draw."""
    items = items_of(value)
    if items is None or len(items) > MAX_CARDS or _is_labelled(value):
        return
    if not len(items) or is_scalar(items[0]) or items_of(items[0]) is None:
        yield name, value
    elif all(items_of(item) is not None for item in items):
        if sum(map(len, items)) <= 2 * MAX_CARDS:
            yield from ((f"{name}[{index}]", item) for index, item in enumerate(items))
    else:
        yield name, value
