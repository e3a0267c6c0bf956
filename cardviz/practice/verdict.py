"""What the checker found, as text and as cards."""

import re
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from typing import Any

from cardviz.cards.words import brief
from cardviz.practice.answers import as_lists
from cardviz.tracing.step import MAX_CARDS, Pile, Step
from cardviz.views import stills
from cardviz.views.player import Player

_ROWS_SHOWN = 3


def prose(text: str) -> str:
    """Text as HTML, with `code` set as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `check`. `failing_input` is the arguments of a smallest failure, or None."""

    passed: bool
    failing_input: tuple[Any, ...] | None
    _words: str
    _exercise: str
    _expected: Any = None
    _given: Any = None
    replay: Player | None = None

    def __bool__(self) -> bool:
        return self.passed

    @property
    def message(self) -> str:
        """The verdict in words."""
        name = self._exercise
        if self.passed:
            return f"✓ `{name}` passes. {self._words}"
        if self.failing_input is None:
            return (
                f"`{name}` is not attempted yet. Write it and run the cell again, "
                f'or ask for `cv.hint("{name}")`.'
            )
        call = f"{name}({', '.join(map(repr, self.failing_input))})"
        return f"✗ Not yet: `{call}` goes wrong. {self._words}"

    def __repr__(self) -> str:
        if self._given is None:
            return self.message
        expected, given = (brief(as_lists(answer)) for answer in (self._expected, self._given))
        return f"{self.message}\nExpected: {expected}\nYours:    {given}"

    def _repr_html_(self) -> str:
        colour = "#1f8a5d" if self.passed else "#c4161c" if self.failing_input else "#8a9199"
        parts = [f"<p>{prose(self.message)}</p>"]
        if self.replay:
            parts += [self._difference(), "<p>Step back through your run to see why:</p>"]
            parts.append(self.replay._repr_html_())
        style = f"border-left:4px solid {colour};padding:4px 0 4px 12px;width:100%"
        return (
            f'<div class="cardviz-verdict mathjax_ignore" data-exercise="{self._exercise}" '
            f'style="{style};box-sizing:border-box">{"".join(parts)}</div>'
        )

    def _difference(self) -> str:
        sides = {"Expected": self._expected, "Yours": self._given}
        sides = {title: answer for title, answer in sides.items() if answer is not None}
        if not isinstance(self._expected, tuple):
            return (
                "<p>"
                + "; ".join(f"{t}: <b>{escape(str(a))}</b>" for t, a in sides.items())
                + "</p>"
            )
        tables = {title: self._rows(answer) for title, answer in sides.items()}
        row = _first_difference(*([cards for _, cards in table] for table in tables.values()))
        column = _first_difference(*(t[row][1] if row < len(t) else () for t in tables.values()))
        first = 0 if self._exercise == "deal_piles" else max(0, row - 1)
        last = MAX_CARDS if self._exercise == "deal_piles" else first + _ROWS_SHOWN
        figures = []
        for title, table in tables.items():
            piles = {name: type(cards)(cards[:MAX_CARDS]) for name, cards in table[first:last]}
            flag = (row - first, column) if len(tables) == 2 else None
            picture = stills.picture(Step("", piles), width=420, flag=flag) if piles else "nothing"
            extent = f" (sorted; {len(piles)} of {len(table)} shown)" * (len(piles) < len(table))
            style = "display:inline-block;vertical-align:top;margin:0 12px 8px 0"
            figures.append(f'<div style="{style}"><b>{title}</b>{extent}<br>{picture}</div>')
        key = "<p>The striped card is the first difference.</p>" * (len(tables) == 2)
        return "".join(figures) + key

    def _rows(self, answer: tuple[Any, ...]) -> list[tuple[str, tuple[Any, ...]]]:
        if self._exercise == "deal_piles":
            return [(f"Pile {i}", Pile(pile)) for i, pile in enumerate(answer, 1)]
        if self._exercise == "divisions":
            return [
                (f"{i}: {side}", packet)
                for i, pair in enumerate(answer, 1)
                for side, packet in zip(("left", "right"), pair)
            ]
        if answer and not isinstance(answer[0], tuple):
            return [("Cards", answer)]
        return [(f"Result {i}", cards) for i, cards in enumerate(answer, 1)]


def _first_difference(one: Any, other: Any = ()) -> int:
    return next((i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b), 0)
