"""Work out what a statement is about to read and compare, without running any of its code."""

import ast
import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Real
from string import Formatter
from typing import Any

from cardviz.cards.deck import Card
from cardviz.cards.words import brief, label, say
from cardviz.tracing.comparisons import unwrap
from cardviz.tracing.syntax import SCOPES, called
from cardviz.tracing.table import items_of

Names = Mapping[str, Any]
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
}
_RELATIONS = {
    ast.Lt: (operator.lt, "is less than", "is not less than"),
    ast.Gt: (operator.gt, "is greater than", "is not greater than"),
    ast.LtE: (operator.le, "is less than or equal to", "is greater than"),
    ast.GtE: (operator.ge, "is greater than or equal to", "is less than"),
    ast.Eq: (operator.eq, "equals", "does not equal"),
    ast.NotEq: (operator.ne, "does not equal", "equals"),
}


class Unknown(Exception):
    """Only running the learner's code would tell, and nothing may run twice."""


CANNOT_TELL = (Unknown, LookupError, TypeError, ArithmeticError, ValueError)


def _plain(value: Any) -> Any:
    value = unwrap(value)
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if value is None or isinstance(value, int | str | Card | Real):
        return value
    raise Unknown


def peek(node: ast.AST | None, names: Names) -> Any:
    """An expression's value, or one of `CANNOT_TELL`."""
    match node:
        case None:
            return None
        case ast.Name(name):
            return names[name]
        case ast.Constant(value):
            return value
        case ast.Attribute(owner, name):
            return vars(peek(owner, names))[name]
        case ast.Slice(lower, upper, stride):
            return slice(peek(lower, names), peek(upper, names), peek(stride, names))
        case ast.Subscript(owner, index):
            whole = peek(owner, names)
            if isinstance(whole, dict):  # a copy, as a defaultdict would grow
                return dict(whole)[_plain(peek(index, names))]
            if (items := items_of(whole)) is not None:
                return items[peek(index, names)]
        case ast.UnaryOp(ast.USub(), operand):
            return -_plain(peek(operand, names))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _ARITHMETIC[type(sign)](_plain(peek(left, names)), _plain(peek(right, names)))
        case ast.Call(_, [whole]) if called(node) == "len":
            if (items := items_of(peek(whole, names))) is not None:
                return len(items)
    raise Unknown


class Comparisons:
    """The comparisons that a statement will make, in order: each one's two sides, and its outcome.

    They end at the first test whose truth can't be known, as `and` or `or` may skip the rest.
    """

    def __init__(self, parts: list[ast.AST], names: Names) -> None:
        self._names = names
        self.found: list[tuple[ast.expr, ast.expr, str]] = []
        with suppress(*CANNOT_TELL):
            for part in parts:
                self._visit(part)

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Compare | ast.BoolOp):
            self._is_true(node)
        elif isinstance(node, ast.IfExp):
            self._visit(node.body if self._is_true(node.test) else node.orelse)
        elif not isinstance(node, SCOPES):
            for child in ast.iter_child_nodes(node):
                self._visit(child)

    def _is_true(self, node: ast.expr) -> bool:
        match node:
            case ast.BoolOp(joint, values):
                return (all if isinstance(joint, ast.And) else any)(map(self._is_true, values))
            case ast.UnaryOp(ast.Not(), operand):
                return not self._is_true(operand)
            case ast.Compare(first, signs, rest):
                return all(map(self._compare, [first, *rest], signs, rest))
        value = peek(node, self._names)
        items = items_of(value)
        return bool(_plain(value) if items is None else items)

    def _compare(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> bool:
        if isinstance(sign, ast.Is | ast.IsNot):
            same = peek(left, self._names) is peek(right, self._names)
            return same == isinstance(sign, ast.Is)
        test, if_true, if_false = _RELATIONS[type(sign)]
        try:
            one, other = _plain(peek(left, self._names)), _plain(peek(right, self._names))
        except Unknown:
            self.found.append((left, right, ""))
            raise
        outcome = bool(test(one, other))
        relation = if_true if outcome else if_false
        words = f"{_side(left, one)} {relation} {_side(right, other)}."
        are_cards = isinstance(one, Card) and isinstance(other, Card)
        if are_cards and (one < other) != (one.rank < other.rank):
            words += " Suits count first: ♠ ♥ ♦ ♣."
        self.found.append((left, right, words))
        return outcome


def _side(node: ast.expr, value: Any) -> str:
    if isinstance(node, ast.BinOp):
        return f"{ast.unparse(node)} ({label(value)})"
    return label(value)


def spoken(value: Any) -> str:
    """A value as a sentence says it: a card by its face, and a row as its cards."""
    items = items_of(value)
    if items is None or isinstance(value, str):
        with suppress(Unknown):
            return label(_plain(value))[:60]
    elif 0 < len(items) <= 13 and all(items_of(item) is None for item in items):
        return say(*map(unwrap, items))
    return brief(value)


def fill_in(caption: str, names: Names) -> Iterator[str]:
    """The pieces of a caption. A field is any expression, as in an f-string."""
    for text, field, layout, _ in Formatter().parse(caption):
        yield text
        if field is not None:
            value = eval(field, dict(names))
            yield format(unwrap(value), layout) if layout else spoken(value)
