"""One call of a watched function: its variables, and the cards that its statement touches."""

import ast
from collections import ChainMap, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from types import CodeType, FrameType, ModuleType
from typing import Any

from cardviz.tracing.peek import CANNOT_TELL, peek
from cardviz.tracing.syntax import MEASURES, Statement, assignments, called, passed, path
from cardviz.tracing.table import (
    Reads,
    Row,
    Table,
    Token,
    Word,
    face_of,
    identity,
    is_same,
    is_scalar,
    items_of,
)

_COMPUTED = ast.BinOp | ast.UnaryOp | ast.Compare | ast.Constant
_word = lru_cache(Word)  # the same text must stay the same row


class Call:
    def __init__(
        self,
        frame: FrameType,
        table: Table,
        statements: dict[int, Statement],
        indices: list[tuple[str, str]],
    ) -> None:
        self.frame, self.table, self.statements, self.indices = frame, table, statements, indices
        self.title = ""
        self.statement: Statement | None = None
        self.reads = Reads()
        self.writes: list[tuple[Row, int]] = []
        self.holds: dict[str, Token] = {}  # the variables that are cards
        self.sums: dict[str, list[Token]] = {}  # and those worked out from two cards
        self.results: list[Any] = []  # of this statement's calls so far
        self.returned: list[str] = []  # its finished calls, in words
        self.is_failing = False
        self.refresh()
        given = {name: self.variables.get(name) for name in frame.f_code.co_varnames}
        self._given = given  # kept alive, so that no other list takes their ids
        self.arguments = {identity(v): name for name, v in given.items() if items_of(v) is not None}

    def refresh(self) -> None:
        """Only between statements: inside one, Python's releases disagree about the variables."""
        own, everyones = dict(self.frame.f_locals), self.frame.f_globals
        own |= {row: _word(own[row]) for _, row in self.indices if type(own.get(row)) is str}
        self.names = ChainMap(own, everyones)
        self.variables: dict[str, Any] = {}
        code = self.frame.f_code
        shared = {name: everyones.get(name) for name in code.co_names if name not in own}
        shared = {name: value for name, value in shared.items() if isinstance(value, list | deque)}
        # In the code's order, which is the same in every release.
        for name in dict.fromkeys((*code.co_varnames, *code.co_cellvars, *code.co_freevars)):
            if name in own and name != "_":
                self.variables |= _unpacked(name, own[name])
        self.variables |= shared

    def begin(self, statement: Statement) -> None:
        self.statement, self.reads, self.writes, self.results = statement, Reads(), [], []
        counts = any(
            self._is_sum(value) and not path(target) for target, value in statement.assigns
        )
        if not statement.is_test and not counts:
            for part in (*statement.parts, *statement.inline):
                self._read(part, self.reads)
        for target, value in statement.assigns:
            if path(target):  # as in `pivot, rest = deck[0], deck[1:]`, where the pivot has a twin
                self.reads.used.update(row.tokens[position] for row, position in self.places(value))
        # Only its own: an assignment that shares its line may never happen.
        self.writes = [
            at for target, _ in assignments(statement.node) for at in self.places(target)
        ]

    def passes(self, code: CodeType) -> dict[str, Reads]:
        """The cards that this statement names for each parameter, in its calls of that function."""
        found: dict[str, Reads] = {}
        for node in self.statement.nodes if self.statement else ():
            if isinstance(node, ast.Call) and called(node) == code.co_name:
                for name, arg in passed(node, code).items():
                    if not isinstance(arg, ast.Call):
                        self._read(arg, found.setdefault(name, Reads()))
        return found

    def places(self, node: ast.AST) -> list[tuple[Row, int]]:
        """Where a subscript such as `deck[i]` points."""
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
            with suppress(*CANNOT_TELL):
                row = self.table.rows[identity(peek(node.value, self.names))]
                return [(row, range(len(row.tokens))[peek(node.slice, self.names)])]
        return []

    def cards_in(self, node: ast.AST) -> Iterator[Token]:
        """The single cards that an expression names. Looking at a card brings it back there."""
        if places := self.places(node):
            yield self.table.look_at(*places[0])
        elif path(node) in self.holds:
            yield self.holds[path(node)]
        elif path(node) in self.sums:
            yield from self.sums[path(node)]
        elif isinstance(node, ast.Subscript):  # a part of a card, as in deck[i][0]
            yield from self.cards_in(node.value)
        elif called(node) not in MEASURES:
            for child in ast.iter_child_nodes(node):
                yield from self.cards_in(child)

    def _is_sum(self, node: ast.AST) -> bool:
        """Whether it works out a number, which is no card even if it equals one."""
        match node:
            case ast.ListComp(item) | ast.GeneratorExp(item):
                return isinstance(item, _COMPUTED)
            case ast.BinOp(left, ast.Add() | ast.Mult(), right):
                for side in (right, left) if isinstance(node.op, ast.Add) else (node,):
                    with suppress(*CANNOT_TELL):
                        return isinstance(peek(side, self.names), Real)
                return False
        return isinstance(node, _COMPUTED) or called(node) in MEASURES

    def _read(self, node: ast.AST, reads: Reads) -> None:
        is_target = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_target or self._is_sum(node):
            return
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):  # as in [card] * count
            self._read(node.right if isinstance(node.right, ast.List) else node.left, reads)
        elif isinstance(node, ast.Subscript):
            try:
                row = self.table.rows[identity(peek(node.value, self.names))]
                found = row.tokens[peek(node.slice, self.names)]
                reads.picked += found if isinstance(found, list) else [found]
            except CANNOT_TELL:
                self._read(node.value, reads)
        elif (name := path(node)) in self.holds:
            reads.picked.append(self.holds[name])
        elif name in self.variables:
            reads.among += self.table.tokens_in(self.variables[name])
        else:
            for child in ast.iter_child_nodes(node):
                self._read(child, reads)

    def hold(self, name: str, candidates: list[Token]) -> None:
        """Note which card, if any, a variable has just been given."""
        self.holds.pop(name, None)
        self.sums.pop(name, None)
        if name in self.variables and is_scalar(self.variables[name]):
            face = face_of(self.variables[name])
            if token := next((token for token in candidates if is_same(token.face, face)), None):
                self.holds[name] = token

    def follow_assignments(self, statement: Statement) -> None:
        reads = self.reads
        for target, value in statement.assigns:
            name, cards = path(target), [*reads.picked, *reads.taken]
            if isinstance(value, _COMPUTED) or called(value) in (*MEASURES, "enumerate"):
                cards = []
            elif not self.results:  # a call's result is a card only if the call said so
                cards += reads.among[::-1] if called(value) == "reversed" else reads.among
            if isinstance(statement.node, ast.For) and self.holds.get(name) in cards:
                after = cards.index(self.holds[name]) + 1  # of equal cards, the next one along
                cards = cards[after:] + cards[:after]
            elif statement.inline and name in self.holds:
                cards.append(self.holds[name])
            self.hold(name, cards)
            sides = (value.left, value.right) if isinstance(value, ast.BinOp) else ()
            pair = [row.tokens[position] for side in sides for row, position in self.places(side)]
            if name and len(pair) == 2:
                self.sums[name] = pair


def _unpacked(name: str, value: Any) -> dict[str, Any]:
    """A variable, or the attributes of an object that the learner keeps cards in."""
    is_holder = hasattr(value, "__dict__") or hasattr(type(value), "__slots__")
    if not is_holder or is_scalar(value) or isinstance(value, list | tuple | dict | ModuleType):
        return {name: value}
    if callable(value):
        return {}
    slots = getattr(type(value), "__slots__", ())
    parts = {slot: getattr(value, slot) for slot in slots if hasattr(value, slot)}
    return {f"{name}.{key}": part for key, part in (parts | getattr(value, "__dict__", {})).items()}
