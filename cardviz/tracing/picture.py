"""What to draw of a stack of calls: each card once, with the variables that point at it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

from cardviz.cards.deck import Deck
from cardviz.cards.words import brief
from cardviz.tracing.calls import Call
from cardviz.tracing.step import Pile, Place
from cardviz.tracing.table import Row, Table, Token, face_of, identity, is_scalar, items_of, rows_in

_SET_ASIDE = "in earlier calls"


class _Named(NamedTuple):
    row: Row
    name: str
    call: Call
    is_column: bool
    is_record: bool  # one of several results, each with its own copy of the cards


@dataclass
class Picture:
    piles: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    gaps: dict[str, list[int]] = field(default_factory=dict)
    pointers: dict[str, Place] = field(default_factory=dict)
    tags: dict[str, Place] = field(default_factory=dict)
    counters: dict[str, Any] = field(default_factory=dict)
    places: dict[Token, Place] = field(default_factory=dict)
    names: dict[Row, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # piles that are another pile's very list

    def lay(self, name: str, token: Token) -> None:
        self.places[token] = name, len(self.piles.get(name, ()))
        self.piles[name] = (*self.piles.get(name, ()), token.face)


def values_of(call: Call) -> dict[str, Any]:
    """Its variables, and what it has been handed back but has not yet named."""
    names = ("result", *(f"result {number}" for number in range(2, len(call.results) + 1)))
    return call.variables | dict(zip(names, call.results[:4]))


def _rows(table: Table, stack: list[Call], chosen: Mapping[str, str] | None) -> Iterator[_Named]:
    """Innermost first, so that a list goes by the name that the lit line knows it by."""
    seen: set[Row] = set()
    wholes: set[object] = set()
    for call in reversed(stack):
        values = values_of(call)
        if chosen is not None:
            values = {name: values[name] for name in chosen if name in values}
        found = {
            name: [(key, table.rows[identity(part)]) for key, part in rows_in(name, value)]
            for name, value in values.items()
        }
        # `pile` in `for pile in piles` is drawn among the piles, and not a second time.
        columns = {row for name, rows in found.items() for key, row in rows if key != name}
        columns -= {table.rows.get(key) for key in stack[0].arguments}
        for name, rows in found.items():
            if identity(values[name]) in wholes:
                continue  # a second name for the same list
            wholes.add(identity(values[name]))
            tokens = [token for _, row in rows for token in set(row.tokens)]
            is_record = len(set(tokens)) < len(tokens)
            for number, (key, row) in enumerate(rows, 1):
                is_column = key != name
                is_shared = is_column and row not in columns  # an argument, kept as a result
                if is_shared or (row not in seen and (is_column or row not in columns)):
                    if chosen is not None:
                        key = f"{chosen[name]} {number}" if is_column else chosen[name]
                    elif call.frame.f_code is stack[0].frame.f_code and not is_column:
                        # A recursion may pass its lists round, as the towers of Hanoi do.
                        key = stack[0].arguments.get(identity(row.owner), key)
                    yield _Named(row, key, call, is_column, is_record)
            seen.update(row for _, row in rows if row not in columns or rows[0][0] != name)


def picture(table: Table, stack: list[Call], chosen: Mapping[str, str] | None) -> Picture:
    rows = list(_rows(table, stack, chosen))
    latest: dict[Token, tuple[int, Row, int]] = {}
    for row, *_, is_record in rows:
        for position, (token, stamp) in enumerate(zip(row.tokens, row.stamps)):
            if not is_record and (token not in latest or stamp > latest[token][0]):
                latest[token] = stamp, row, position
    # A card taken out of a copy, or into the hand, doesn't turn up again in an older list.
    held = {token for call in stack for token in call.holds.values()}
    for row, *_ in rows:
        for token, stamp in row.gone.items():
            if (
                token in latest
                and stamp > latest[token][0]
                and (token in row.first or token in held)
            ):
                latest[token] = stamp, row, -1
    # Of a recursive function, only the newest call shows its rows. The others' cards wait.
    active = list({call.frame.f_code: call for call in stack}.values())
    pointers, indexed = _pointers(table, stack[-1])

    drawn = Picture()
    waiting: list[Token] = []
    for row, name, call, is_column, is_record in rows:
        here = [
            (position, token)
            for position, token in enumerate(row.tokens)
            if is_record or latest[token][1:] == (row, position)
        ]
        is_needed = row in indexed or (call is stack[-1] and (is_column or not row.tokens))
        if name in drawn.piles or call not in active:
            waiting = [token for _, token in here] + waiting
        elif here or is_needed:
            if drawn.names.setdefault(row, name) != name:
                drawn.aliases[name] = drawn.names[row]
            kind = Pile if is_column else Deck if name == "Deck" else tuple
            drawn.piles[name] = kind(token.face for _, token in here)
            if is_column or (chosen and row not in indexed):  # a pile closes up, as real ones do
                here = list(enumerate(token for _, token in here))
            elif gaps := sorted(set(range(len(row.tokens))) - {position for position, _ in here}):
                drawn.gaps[name] = gaps
            if name not in drawn.aliases:
                drawn.places |= {token: (name, position) for position, token in here}
    for row, name, _, is_column, _ in rows if chosen else ():  # a chosen pile keeps its place
        if name not in drawn.piles and not is_column:
            drawn.names[row], drawn.piles[name] = name, Deck() if name == "Deck" else ()
    for token in waiting:
        drawn.lay(_SET_ASIDE, token)

    for name, (row, position) in pointers.items():
        if row in drawn.names and not isinstance(drawn.piles[drawn.names[row]], Pile):
            drawn.pointers[name] = drawn.names[row], position
    for call in reversed(active):
        for name, token in call.holds.items():
            is_wanted = chosen is None or name in chosen or any(token in r.row.gone for r in rows)
            if token not in drawn.places and is_wanted:
                drawn.lay((chosen or {}).get(name, name), token)  # it is in the hand
            elif token in drawn.places and call is stack[-1] and name not in drawn.pointers:
                drawn.tags[name] = drawn.places[token]
    drawn.counters = dict(_counters(stack[-1]))
    return drawn


def _pointers(table: Table, call: Call) -> tuple[dict[str, tuple[Row, int]], set[Row]]:
    """Where each index variable stands, and every row that has one, set yet or not."""
    pointers: dict[str, tuple[Row, int]] = {}
    indexed = set()
    for name, row_name in call.indices:
        if row := table.rows.get(identity(call.variables.get(row_name))):
            indexed.add(row)
            index = call.variables.get(name)
            if isinstance(index, Integral) and -1 <= int(index) <= len(row.tokens):
                pointers.setdefault(name, (row, int(index)))
    return {name: pointers[name] for name in call.variables if name in pointers}, indexed


def _counters(call: Call) -> Iterator[tuple[str, Any]]:
    for name, value in call.variables.items():
        if isinstance(value, tuple) and is_scalar(value):
            yield name, face_of(value)
        elif (items := items_of(value)) is not None:
            if not any(rows_in(name, value)):
                yield name, f"{len(items):,} items, too many to draw"
        elif isinstance(value, dict | set):
            yield name, brief(value)[:40]
        elif is_scalar(value):
            yield name, value[:40] if isinstance(value, str) else face_of(value)
