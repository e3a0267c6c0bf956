"""What a function's syntax tree says before it runs: its statements, and its index variables."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from cardviz.tracing.source import Function, source_of

SCOPES = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# These give a number about the cards, and never one of them.
MEASURES = {"len", "range", "sum", "index", "count", "bisect", "bisect_left", "bisect_right"}
_PASS_POSITIONS_ON = {"range", "reversed", "min", "max", "int", "randint", "randrange"}


def called(node: ast.AST) -> str:
    """The name of the function or method, if this is a call."""
    function = getattr(node, "func", None)
    return str(getattr(function, "id", getattr(function, "attr", "")))


def path(node: ast.AST) -> str:
    """A variable's name, such as `deck` or `self.deck`; "" for any other expression."""
    if isinstance(node, ast.Attribute) and path(node.value):
        return f"{path(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target of a statement, with the expression that it is taken from."""

    def paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
        if not isinstance(target, ast.Tuple):
            yield target, value
            return
        values = [value] * len(target.elts)
        if isinstance(value, ast.Tuple):
            values = value.elts
        elif isinstance(value, ast.Call) and called(value) == "enumerate" and value.args:
            values = [value, value.args[0]]
        for pair in zip(target.elts, values):
            yield from paired(*pair)

    match node:
        case ast.Assign(targets, value):
            for target in targets:
                yield from paired(target, value)
        case ast.For(target, value) | ast.AnnAssign(target, _, ast.expr() as value):
            yield from paired(target, value)
        case ast.AugAssign(target, operator, value):
            yield target, ast.BinOp(target, operator, value)


@dataclass(eq=False)
class Statement:
    """A simple statement, or the head of a compound one, with whatever shares its line.

    Python's releases report lines and comprehensions differently, but agree on these.
    """

    node: ast.stmt
    parts: list[ast.AST]  # what it evaluates
    assigns: list[tuple[ast.expr, ast.expr]]
    caption: str = ""
    inline: list[ast.stmt] = field(default_factory=list)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for part in (*self.parts, *self.inline) for node in ast.walk(part)]

    def holds(self, kind: Any) -> bool:
        return any(isinstance(node, kind) for node in self.nodes)

    @cached_property
    def repeats(self) -> bool:
        """Whether it is a whole loop, so that meeting its line again is another turn."""
        is_loop = isinstance(self.node, ast.For | ast.While)
        return is_loop and bool(self.inline) and not self.holds(SCOPES)

    @cached_property
    def is_test(self) -> bool:
        """Whether it is the head of an `if` or a `while`, with the body on other lines."""
        return isinstance(self.node, ast.If | ast.While) and not self.inline

    @cached_property
    def only_looks(self) -> bool:
        return self.is_test and not self.holds(ast.Call | ast.NamedExpr)

    @cached_property
    def compares(self) -> bool:
        return self.holds(ast.Compare) or (self.is_test and bool(self.caption))

    @cached_property
    def is_loop_head(self) -> bool:
        return isinstance(self.node, ast.For) and not self.inline

    @cached_property
    def returns_value(self) -> bool:
        return isinstance(self.node, ast.Return) and self.node.value is not None

    @cached_property
    def swaps(self) -> bool:
        pairs = [(ast.unparse(a), ast.unparse(b)) for a, b in self.assigns[-2:]]
        return len(pairs) == 2 and pairs[0] == pairs[1][::-1]


def statements(code: CodeType) -> dict[int, Statement]:
    """The statement that each of a function's lines belongs to."""
    function, _, captions = source_of(code)
    if function is None:
        return {n: Statement(ast.Pass(lineno=n), [], []) for _, _, n in code.co_lines() if n}
    body = function.body
    if not isinstance(body, list):
        body = [ast.copy_location(ast.Return(body), body)]
    nodes = [node for top in body for node in ast.walk(top) if isinstance(node, ast.stmt)]
    found: dict[int, Statement] = {}
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        if earlier := found.get(node.lineno):
            earlier.inline.append(node)
            earlier.assigns += assignments(node)
            continue
        parts: list[Any] = [node]
        if hasattr(node, "body") or isinstance(node, ast.Match):
            parts = [getattr(node, name) for name in ("test", "iter") if hasattr(node, name)]
        lines = range(node.lineno, max([node.lineno, *(part.end_lineno for part in parts)]) + 1)
        caption = " ".join(captions[line] for line in lines if line in captions)
        found |= dict.fromkeys(lines, Statement(node, parts, [*assignments(node)], caption))
    return found


def _positions(node: ast.AST | None) -> list[str]:
    """The names that an index is measured from. What is subtracted or scales it is a distance."""
    match node:
        case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
            return _positions(left) + _positions(right)
        case ast.Slice(left, right):
            return _positions(left) + _positions(right)
        case ast.BinOp(ast.Constant(), ast.Mult(), rest) | ast.BinOp(rest, _, ast.Constant()):
            return _positions(rest)
        case ast.BinOp(left, ast.Sub() | ast.Mod()):
            return _positions(left)
        case ast.Call(_, args) if called(node) in _PASS_POSITIONS_ON:
            return [name for arg in args[:2] for name in _positions(arg)]
        case ast.Name() | ast.Attribute():
            return [path(node)]
    return []


def indices(code: CodeType, names: Mapping[str, Any], within: tuple[CodeType, ...] = ()) -> Any:
    """Pairs of an index variable and a row that it indexes. `names` finds the functions called.

    An index stands in a subscript, flows into one, or is passed to a function as one.
    """
    function = source_of(code).node
    if function is None:
        return []
    nodes = sorted(ast.walk(function), key=lambda node: getattr(node, "lineno", 0))
    flows = [(path(target), value) for node in nodes for target, value in assignments(node)]
    subscripts = [node for node in nodes if isinstance(node, ast.Subscript)]
    pairs = [(name, path(node.value)) for node in subscripts for name in _positions(node.slice)]
    for name, value in flows:
        match value:
            case ast.Call(ast.Name("enumerate"), [row], []):
                pairs.append((name, path(row)))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    for call in calls:
        helper = names.get(called(call))
        helper = inspect.unwrap(helper) if callable(helper) else None
        is_theirs = isinstance(helper, FunctionType) and helper.__module__ == names.get("__name__")
        if helper and is_theirs and helper.__code__ not in (code, *within):
            pairs += _for_caller(
                call, helper.__code__, indices(helper.__code__, names, (code, *within))
            )
    recursions = [call for call in calls if called(call) == code.co_name]
    sizes = _sizes(function, flows) - {path(node.slice) for node in subscripts}
    found: dict[tuple[str, str], None] = {}
    while fresh := [pair for pair in pairs if pair not in found and pair[0] not in sizes]:
        found |= dict.fromkeys(fresh)
        pairs = [(n, row) for i, row in fresh for to, v in flows if to == i for n in _positions(v)]
        pairs += [pair for call in recursions for pair in _for_caller(call, code, fresh)]
    return [(name, row) for name, row in found if name and row]


def passed(call: ast.Call, code: CodeType) -> dict[str, ast.expr]:
    """What a call gives for each of a function's parameters."""
    args = call.args
    if isinstance(call.func, ast.Attribute):
        args = [call.func.value, *args]
    by_name = {word.arg: word.value for word in call.keywords if word.arg}
    return dict(zip(code.co_varnames[: code.co_argcount], args)) | by_name


def _for_caller(call: ast.Call, code: CodeType, pairs: Any) -> Iterator[tuple[str, str]]:
    """A function's indices and rows, in the words of its caller."""
    given = passed(call, code)
    for name, row in pairs:
        yield from (
            (n, path(given[row]) if row in given else row) for n in _positions(given.get(name))
        )


def _sizes(function: Function, flows: list[tuple[str, ast.expr]]) -> set[str]:
    """Names that take part in indices, but are lengths and strides."""
    sizes = set()
    for name, value in flows:
        match value:
            case ast.Call() if called(value) == "len":
                if sum(other == name for other, _ in flows) == 1:
                    sizes.add(name)
            case ast.BinOp(left, ast.Mult() | ast.FloorDiv(), right):
                if name in (path(left), path(right)):
                    sizes.add(name)
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and called(node) == "range" and len(node.args) == 3:
            sizes.update(_positions(node.args[2]))
    return sizes
