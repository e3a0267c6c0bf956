"""What the checker found, as text and as cards."""

from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from typing import Any

from cardviz.cards.deck import Card
from cardviz.practice.answers import written
from cardviz.practice.exercise import Exercise
from cardviz.practice.help import prose, saved_help
from cardviz.tracing.step import MAX_CARDS, Pile, Step
from cardviz.views import stills
from cardviz.views.player import Player

_ROWS_SHOWN, _PILES_SHOWN = 4, 12


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `check`. `failing_input` is the arguments of a smallest failure, or None.

    `shortcuts` names the forbidden calls that the answer made, which don't change `passed`.
    """

    passed: bool
    failing_input: tuple[Any, ...] | None
    _words: str
    _task: Exercise
    _expected: Any = None
    _given: Any = None
    replay: Player | None = None
    shortcuts: tuple[str, ...] = ()
    _stopped: str = ""

    def __bool__(self) -> bool:
        return self.passed

    @property
    def message(self) -> str:
        """The verdict in words."""
        name = self._task.name
        if self.passed and self.shortcuts:
            calls = " and ".join(f"`{call}`" for call in self.shortcuts)
            advice = f"But calling {calls} is a shortcut, which earns no mark: now do without."
            return f"✓ `{name}` passes. {self._words} {advice}"
        if self.passed:
            return f"✓ `{name}` passes. {self._words}"
        if self.failing_input is None:
            return (
                f"`{name}` is not attempted yet. Write it and run the cell again, "
                f'or ask for `cv.hint("{name}")`.'
            )
        call = f"{name}({', '.join(map(repr, self.failing_input))})"
        fate = "is unfinished" if self._stopped else "goes wrong"
        return f"✗ Not yet: `{call}` {fate}. {self._words}"

    def __repr__(self) -> str:
        if self._given is None:
            return self.message
        expected, given = written(self._expected), written(self._given)
        return f"{self.message}\nExpected: {expected}\nYours:    {given}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """A teacher's exercise lives in the kernel, so the output keeps what an export needs."""
        return {}, {} if self._task.built_in else {"cardviz": saved_help(self._task)}

    def _repr_html_(self) -> str:
        colour, parts = "#8a9199", [f"<p>{prose(self.message)}</p>"]
        if self.passed:
            colour = "#b7791f" if self.shortcuts else "#1f8a5d"
        elif self.failing_input is not None:
            colour = "#c4161c"
            parts.append(self._difference())
        if self.replay:
            parts += ["<p>Step back through your run to see why:</p>", self.replay._repr_html_()]
        style = f"border-left:4px solid {colour};padding:4px 0 4px 12px;width:100%"
        name = escape(self._task.name)
        return (
            f'<div class="cardviz-verdict mathjax_ignore" data-exercise="{name}" '
            f'style="{style};box-sizing:border-box">{"".join(parts)}</div>'
        )

    def _difference(self) -> str:
        sides = {"Expected": self._expected, "Yours": self._given}
        sides = {title: answer for title, answer in sides.items() if answer is not None}
        try:
            tables = {title: _rows(answer) for title, answer in sides.items()}
        except TypeError:
            texts = (f"{title}: <b>{escape(written(side))}</b>" for title, side in sides.items())
            return f"<p>{'; '.join(texts)}</p>"
        ours, theirs = ([*tables.get(title, {}).values()] for title in ("Expected", "Yours"))
        row = _first_difference(ours, theirs)
        column = _first_difference(*(t[row] if row < len(t) else () for t in (ours, theirs)))
        # Lists whose order matters lie side by side, as piles do; outcomes lie one under another.
        as_piles = not self._task.any_order and "Cards" not in tables.get("Expected", {})
        shape, most = (Pile, _PILES_SHOWN) if as_piles else (tuple, _ROWS_SHOWN)
        first = row - row % most
        flagged = len(tables) == 2 and ours != theirs and not self._task.accept
        figures = []
        for title, table in tables.items():
            shown = list(table.items())[first : first + most]
            piles = {name: shape(cards[:MAX_CARDS]) for name, cards in shown}
            differing = list(table)[row : row + 1] if flagged else []
            flag = [(name, column) for name in differing if column < len(piles[name])]
            step = Step("", piles, moved_at=flag, marked_at=flag)
            picture = stills.picture(step, width=420) if shown else "nothing"
            extent = f" ({len(shown)} of {len(table)} shown)" if len(shown) < len(table) else ""
            style = "display:inline-block;vertical-align:top;margin:0 12px 8px 0"
            figures.append(f'<div style="{style}"><b>{title}</b>{extent}<br>{picture}</div>')
        if flagged:
            figures.append("<p>The striped card is the first difference.</p>")
        return "".join(figures)


def _rows(answer: Any, path: tuple[int, ...] = ()) -> dict[str, list[Any]]:
    """Each list of cards within an answer, named by its place. Other things are a TypeError."""
    if not isinstance(answer, list):
        raise TypeError
    if all(isinstance(card, Card) or type(card) is int and abs(card) < 10**6 for card in answer):
        return {f"List {'.'.join(map(str, path))}" if path else "Cards": answer}
    parts = (_rows(item, (*path, place)) for place, item in enumerate(answer, 1))
    return {name: cards for part in parts for name, cards in part.items()}


def _first_difference(one: Any, other: Any) -> int:
    return next((i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b), 0)
