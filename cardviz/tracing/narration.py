"""Say what a watched statement did, and what could have been asked about it beforehand."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardviz.cards.words import label, plural, say
from cardviz.tracing.calls import Call
from cardviz.tracing.picture import Picture
from cardviz.tracing.step import Pile, Question
from cardviz.tracing.syntax import Statement, path
from cardviz.tracing.table import Change, Put, Row, Token, is_scalar

_MOST_CHOICES = 13


class Told(NamedTuple):
    words: str = ""
    moved: Sequence[Token] = ()
    question: Question | None = None
    marked: Sequence[Token] = ()
    moves: int = 0  # cards picked up singly, as a person would count them


def ask(prompt: str, choices: Sequence[Any], answer: Any, why: str) -> Question | None:
    """A question, if there is a choice to make. Of very many choices, it offers a stretch."""
    offered, right = list(dict.fromkeys(map(label, choices))), label(answer)
    if right not in offered or len(offered) < 2:
        return None
    first = offered.index(right) // _MOST_CHOICES * _MOST_CHOICES
    first = max(0, min(first, len(offered) - _MOST_CHOICES))
    return Question(prompt, tuple(offered[first : first + _MOST_CHOICES]), right, why)


def _named(tokens: Sequence[Token]) -> str:
    return say(*(t.face for t in tokens)) if len(tokens) <= 6 else plural(len(tokens), "card")


def _positions(row: Row) -> list[str]:
    return [f"Position {position}" for position in range(len(row.tokens))]


def about_cards(statement: Statement, change: Change, before: Picture, after: Picture) -> Told:
    puts = [put for put in change.puts if put.row in after.names and put.token in after.places]
    rows = list(dict.fromkeys(put.row for put in puts))
    # A card may be written over a copy of itself, and yet arrive from another row.
    arrives = len(puts) == 1 and before.places.get(puts[0].token) != after.places[puts[0].token]
    if len(rows) == 1 and change.only_reorders(rows[0]) and (statement.swaps or not arrives):
        return _reordered(statement, puts, change.before[rows[0]], after.names[rows[0]], before)
    if any(change.before[row] and len(change.before[row]) != len(row.tokens) for row in rows):
        # In a list that grows or shrinks, such as a heap, the cards that only shift aren't news.
        puts = [put for put in puts if put.token not in change.before[put.row]]
        rows = list(dict.fromkeys(put.row for put in puts))
    if len(puts) == 1 and (puts[0].row not in change.new or _is_column(puts[0].row, after)):
        return _one_put(puts[0], change, before, after)
    if len(rows) > 3:
        return Told(f"Lay out {after.names[rows[0]]} and {len(rows) - 1} more piles.")
    if rows:
        parts = {after.names[row]: [put.token for put in puts if put.row is row] for row in rows}
        words = " and ".join(f"{_named(tokens)} in {name}" for name, tokens in parts.items())
        moved, question = [put.token for put in puts if not put.is_new], None
        if moved and len(rows) == 1 and len(moved) < len(before.places) - 1:
            faces, prompt = (
                [t.face for t in before.places],
                f"Which card goes first into {after.names[rows[0]]}?",
            )
            question = ask(prompt, faces, moved[0].face, f"Put {words}.")
        return Told(f"Put {words}.", moved, question)
    taken = [(row, t) for row, t in change.taken if row in before.names and t not in row.tokens]
    if taken:
        tokens = [token for _, token in taken]
        name = before.names[taken[0][0]]
        elsewhere = {token for token, (pile, _) in before.places.items() if pile != name}
        if name in before.gaps and elsewhere.issuperset(tokens):
            return Told(f"Close the gap that {_named(tokens)} left in {name}.")
        words = f"Take {_named(tokens)} out of {name}."
        return Told(words, tokens, None if taken[1:] else _which(tokens[0], before, words))
    return Told()


def _is_column(row: Row, picture: Picture) -> bool:
    return isinstance(picture.piles[picture.names[row]], Pile)


def _which(token: Token, before: Picture, why: str) -> Question | None:
    if token not in before.places:
        return None
    return ask("Which card moves next?", [t.face for t in before.places], token.face, why)


def _reordered(
    statement: Statement, puts: list[Put], old: list[Token], name: str, before: Picture
) -> Told:
    new = puts[0].row.tokens
    moved = [token for token, now in zip(old, new) if token is not now]
    if not moved:
        card = label(puts[0].token.face)
        words = f"Swap {card} with itself: it stays where it is." if statement.swaps else ""
        return Told(words, [puts[0].token])
    if len(moved) == 2:
        words = f"Swap {label(moved[0].face)} and {label(moved[1].face)}."
        prompt = f"Which card changes places with {label(moved[0].face)}?"
        others = [token.face for token in old if token is not moved[0]]
        return Told(words, moved, ask(prompt, others, moved[1].face, words), moves=2)
    for token in (moved[0], moved[-1]):
        if [t for t in old if t is not token] == [t for t in new if t is not token]:
            ends = {0: "the front", len(new) - 1: "the back"}
            where = ends.get(new.index(token), f"position {new.index(token)}")
            words = f"Move {label(token.face)} to {where} of {name}."
            return Told(words, [token], _which(token, before, words), moves=1)
    first = old.index(moved[0])
    words = f"Reorder {plural(len(moved), 'card')} of {name}: {_named(new[first:][:1])} comes to "
    words += f"position {first}."
    prompt = f"Which card comes to position {first}?"
    return Told(words, moved, ask(prompt, [t.face for t in old], new[first].face, words))


def _one_put(put: Put, change: Change, before: Picture, after: Picture) -> Told:
    row, position, token, is_new = put
    card, name = label(token.face), after.names[row]
    overwrites = len(change.before[row]) == len(row.tokens)
    if is_new or token not in before.places:
        words = f"{name}[{position}] becomes {card}." if overwrites else f"Put {card} in {name}."
        return Told(words, [token])
    source = before.places[token][0]
    words = f"Move {card} from {source} to {name}."
    alike = (n for r, n in after.names.items() if _is_column(r, after) == _is_column(row, after))
    choices, answer = [pile for pile in alike if pile != source], name
    if overwrites or position < len(row.tokens) - 1:
        words = f"Move {card} to position {position} of {name}."
        if any(pile == name for pile, _ in before.pointers.values()):
            choices, answer = _positions(row), f"Position {position}"
    # If a variable has already picked the card out, all that is left to ask is where it goes.
    is_picked = after.places[token] in after.tags.values() or source not in before.names.values()
    where = ask(f"Where does {card} go?", choices, answer, words) if is_picked else None
    return Told(words, [token], where or _which(token, before, words), moves=1)


def about_variables(call: Call, statement: Statement, old: dict[str, Any], after: Picture) -> Told:
    parts, question = [], None
    for target, expression in statement.assigns:
        name, value = path(target), after.counters.get(path(target))
        is_loops_own = statement.repeats and target is getattr(statement.node, "target", None)
        if value is None or isinstance(value, bool) or is_loops_own:
            continue
        if name in after.pointers and (old.get(name) != value or not statement.inline):
            verb = "is at" if old.get(name) is None else "moves to"
            verb = "stays at" if old.get(name) == value else verb
            parts.append(f"{name} {verb} position {value}")
            question = _where_pointer(call, name, expression, old, after)
        elif name in after.tags and not statement.inline:
            parts.append(f"{name} is {label(value)}")
        elif old.get(name) != value and (name in old or name in call.sums or not after.piles):
            parts.append(f"{name} becomes {label(value)}")
    return (
        Told(f"{', and '.join(parts)}.", (), None if parts[1:] else question) if parts else Told()
    )


def _where_pointer(
    call: Call, name: str, expression: ast.expr, old: dict[str, Any], after: Picture
) -> Question | None:
    used = dict.fromkeys(path(n) for n in ast.walk(expression) if is_scalar(old.get(path(n))))
    if not used.keys() - {name} or path(expression) or call.results:
        return None  # a start, a copy or a count, or else what a call has just said
    pile, position = after.pointers[name]
    row = next(row for row in after.names if after.names[row] == pile)
    values = " and ".join(f"{other} = {label(old[other])}" for other in used)
    why = f"It is {ast.unparse(expression)}, with {values}."
    return ask(f"Where does {name} land?", _positions(row), f"Position {position}", why)
