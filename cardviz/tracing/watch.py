"""Trace anybody's function: a step for each look, each move, each call and each caption."""

import ast
import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from types import CodeType, FrameType
from typing import Any

from cardviz.cards.words import brief
from cardviz.tracing import guard, narration, syntax
from cardviz.tracing.calls import Call
from cardviz.tracing.comparisons import Tally, unwrap
from cardviz.tracing.narration import Told
from cardviz.tracing.peek import Comparisons, fill_in, spoken
from cardviz.tracing.picture import Picture, picture, values_of
from cardviz.tracing.reel import Reel
from cardviz.tracing.source import Listing, source_of
from cardviz.tracing.step import Trace
from cardviz.tracing.table import Change, Reads, Row, Table, face_of, identity, items_of, rows_in

WATCHED_STEPS = 1000
_WATCHED_LINES = 50_000
_WATCHED_DEPTH = 110


def _is_plumbing(code: CodeType) -> bool:
    """Part of its caller's line: a comprehension, a key, an operator, or a decorator's wrapper."""
    forwards = code.co_flags & inspect.CO_VARARGS and code.co_freevars and not code.co_argcount
    return bool(forwards) or code.co_name.startswith(("<", "__"))


class Watcher:
    """`piles` chooses and names what is drawn. With `moves_only`, looks and calls are no steps."""

    def __init__(
        self,
        piles: Mapping[str, str] | None = None,
        *,
        tally: Tally | None = None,
        moves_only: bool = False,
        most_steps: int = WATCHED_STEPS,
    ) -> None:
        self.chosen, self.moves_only = piles, moves_only
        self.table, self.listing, self.reel = Table(), Listing(), Reel(most_steps, tally)
        self.notes: list[str] = []  # for the function's author
        self.calls: dict[FrameType, Call] = {}  # with the generators that are waiting
        self.stack: list[Call] = []
        self.root: Call | None = None
        self.failure: tuple[BaseException | None, list[Call]] = None, []
        self.line: int | None = None
        self.events = 0
        self.last_words = ""
        self.variables_seen: set[str] = set()
        self._readings: dict[CodeType, Any] = {}

    @property
    def is_full(self) -> bool:
        """After this the run goes on to its answer, unwatched."""
        return self.events > _WATCHED_LINES or len(self.stack) > _WATCHED_DEPTH or self.reel.is_full

    def observe(self, frame: FrameType, event: str, _: int | None, arg: Any) -> None:
        self.events += 1
        if self.is_full:
            return
        if event == "call":
            self._enter(frame)
        elif not self.stack or self.stack[-1].frame is not frame:
            return
        elif event == "line":
            self._advance(self.stack[-1], frame.f_lineno)
        elif event == "return":
            self._leave(self.stack[-1], arg)
        elif not isinstance(arg[1], StopIteration):
            self.stack[-1].is_failing = True
            if arg[1] is not self.failure[0]:
                self.failure = arg[1], list(self.stack)

    def _enter(self, frame: FrameType) -> None:
        code = frame.f_code
        if frame in self.calls:  # a generator carries on
            self.stack.append(self.calls[frame])
            return
        if _is_plumbing(code) and (self.root or code.co_name != "<lambda>"):
            return
        if code not in self._readings:
            self.listing.add(code)
            own = frame.f_locals
            names = {**vars(type(own.get("self"))), **frame.f_globals, **own}
            self._readings[code] = syntax.statements(code), syntax.indices(code, names)
        call = self.calls[frame] = Call(frame, self.table, *self._readings[code])
        reads = self.stack[-1].reads if self.stack else Reads()
        given = self.stack[-1].passes(code) if self.stack else {}
        named = [token for each in given.values() for token in (*each.picked, *each.among)]
        self.stack.append(call)
        self._update(replace(reads, among=reads.among + named))
        # Lists that all the calls work on go by their names.
        is_shared = self.root and call.arguments.keys() <= self.root.arguments.keys()
        shared = self.root.arguments if self.root and is_shared else {}
        calling = self.stack[-2].statement if len(self.stack) > 1 else None
        loops_in_line = calling and (calling.repeats or calling.holds(syntax.SCOPES))
        arguments = []
        for name in code.co_varnames[: code.co_argcount]:
            cards = reads.picked + reads.among if loops_in_line else given.get(name, reads).picked
            call.hold(name, cards)
            value = call.variables.get(name)
            if name in call.variables:
                arguments.append(shared.get(identity(value)) or brief(value))
        if len(self.stack) > 1:
            caller = self.stack[-2]
            caller.results = [r for r in caller.results if identity(r) not in call.arguments]
        call.title = f"{code.co_name}({', '.join(arguments)})"
        source = source_of(code)
        self.line = self.listing.number(code, min(source.lines))
        words = f"Call {call.title}." if self.root else f"{code.co_name} starts."
        if not (self.root and self.moves_only):
            self._keep(Told(self._caption(source.captions.get(min(source.lines), ""), words)))
        self.root = self.root or call

    def _advance(self, call: Call, line: int) -> None:
        statement = call.statements.get(line)
        if statement and (statement is not call.statement or statement.repeats):
            self._finish(call, line)
            call.is_failing = False
            call.begin(statement)
            self.line = self.listing.number(call.frame.f_code, statement.node.lineno)
            self._look(call, statement)

    def _look(self, call: Call, statement: syntax.Statement) -> None:
        if self.moves_only or not statement.compares:
            return
        looks = [
            (cards, words)
            for left, right, words in Comparisons(statement.parts, call.names).found
            if (cards := [*call.cards_in(left), *call.cards_in(right)])
        ]
        if statement.caption and statement.is_test:  # it speaks for the whole test
            cards = [card for cards, _ in looks for card in cards]
            looks = [(cards, self._caption(statement.caption, " ".join(w for _, w in looks)))]
        for cards, words in looks:
            faces = " and ".join(spoken(card.face) for card in cards)
            self._keep(Told(words or f"Look at {faces}.", marked=cards))

    def _finish(self, call: Call, next_line: int) -> None:
        """The statement that was running has ended, and `next_line` is about to start."""
        self.reel.settle()
        statement = call.statement
        if statement is None or statement.only_looks:
            return
        node, old = statement.node, call.variables
        self.line = self.listing.number(call.frame.f_code, node.lineno)
        call.refresh()
        self.variables_seen.update(call.variables)
        goes_on = node.lineno <= next_line <= (node.end_lineno or 0)
        if statement.is_loop_head and not goes_on:
            for target, _ in statement.assigns:  # the loop has done with its card
                call.hold(syntax.path(target), [])
            return
        change = self._update(call.reads, call.writes)
        call.follow_assignments(statement)
        caption = "" if statement.is_test or call.is_failing else statement.caption
        # A loop's own counter isn't news: it shows in whichever step comes next.
        sets_variables = statement.assigns and not (self.moves_only or statement.is_loop_head)
        may_share = isinstance(node, ast.Expr) and not self.moves_only
        if not (change.before or caption or sets_variables or may_share):
            return
        before, after = self.reel.shown, self._picture()
        told = narration.about_cards(statement, change, before, after)
        self.reel.moves += told.moves
        if shared := [name for name in after.aliases if name not in before.aliases]:
            told = Told(f"{shared[0]} is the same list as {after.aliases[shared[0]]}, not a copy.")
        if not told.words and sets_variables:
            told = narration.about_variables(call, statement, old, after)
        if not told.words and statement.swaps and after.piles != before.piles:
            told = Told(f"Line {self.line} rearranges the piles.")
        if words := self._caption(caption, told.words):
            self._keep(told._replace(words=words), after)
            if isinstance(node, ast.While) and statement.repeats and not goes_on:
                self._look(call, statement)  # only some releases report the test that ends it

    def _leave(self, call: Call, value: Any) -> None:
        is_generator = call.frame.f_code.co_flags & inspect.CO_GENERATOR
        if is_generator and value is not None:
            self._yield(call, value)
            self.stack.pop()
            return
        statement, caption = call.statement, ""
        if not call.is_failing:
            if statement and isinstance(statement.node, ast.Return):
                self.reel.settle()
                call.refresh()
                caption = self._caption(statement.caption, "")
                if caption and len(self.stack) > 1:  # while its own cards are still on the table
                    self._keep(Told(caption))
            else:
                self._finish(call, 0)
            call.results = [value]
            self._update(call.reads)
        del self.calls[self.stack.pop().frame]
        if not self.stack:
            self.last_words = caption
        elif not (call.is_failing or is_generator):
            caller = self.stack[-1]
            caller.results.append(value)
            caller.returned.append(f"{call.title} → {brief(value)}")
            handed, reads = self.table.tokens_in(value), caller.reads
            reads.picked = [token for token in reads.picked if token not in handed]
            if items_of(value) is None:
                reads.picked += [*call.reads.picked, *call.reads.taken]
            reads.among[:0] = handed
            reads.used.difference_update(handed)
            is_answer = value is not None or (statement and statement.returns_value)
            if is_answer and not (caption or self.moves_only):
                words = brief(value) if isinstance(value, list) and not value[1:] else spoken(value)
                self._keep(Told(f"{call.title} returns {words}."))

    def _yield(self, call: Call, value: Any) -> None:
        cards = [*self.table.tokens_in(value), *call.reads.picked, *call.reads.among]
        if call is not self.stack[0]:
            self.stack[-2].reads.among[:0] = cards
            return
        call.variables["yielded"] = list(value) if isinstance(value, list | tuple) else None
        self._update(Reads(among=cards))
        self._keep(Told(f"It yields {spoken(value)}."))
        del call.variables["yielded"]

    def _update(self, reads: Reads, writes: list[tuple[Row, int]] | None = None) -> Change:
        values = (value for call in self.calls.values() for value in values_of(call).values())
        held = {token for call in self.stack for token in call.holds.values()}
        return self.table.update(values, reads, writes or [], held)

    def _caption(self, caption: str, otherwise: str) -> str:
        if caption.startswith("@"):  # a name for a narrator to find the line by
            caption = caption.partition(" ")[2]
        try:
            return "".join(fill_in(caption, self.stack[-1].names)) or otherwise
        except Exception as error:  # a field may raise anything
            note = f"The caption “{caption}” can't be filled in ({guard.describe(error)})."
            self.notes.append(note)
            return f"{otherwise} {note}".strip()

    def _picture(self) -> Picture:
        return picture(self.table, self.stack, self.chosen)

    def _keep(self, told: Told, shown: Picture | None = None) -> None:
        if not self.reel.is_full:
            self.reel.keep(told, shown or self._picture(), self.line, self.stack)

    def _end(self, outcome: guard.Outcome) -> None:
        was_full, answer = self.is_full, None
        if outcome.fault:
            frame, line = outcome.fault[-1]
            if not _is_plumbing(frame.f_code):
                self.listing.add(frame.f_code)
            self.line = self.listing.number(frame.f_code, line)
        if outcome.stopped:
            words = f"Stopped here, because {outcome.stopped}; "
            words += "it may never end, or need a smaller input."
        elif outcome.error:
            where = f"Line {self.line}" if self.line else "The function"
            words = f"{where} raised {guard.describe(outcome.error)}"
        else:
            answer = outcome.value
            said = spoken(answer) if isinstance(answer, Real) else brief(answer)
            ending = "it returns nothing" if answer is None else f"its answer is {said}"
            words = self.last_words or f"It ends, and {ending}."
        if was_full:
            words = f"The run is too long to show in full, so the replay skipped ahead. {words}"
        if self.root is None:  # it has no Python of its own to watch
            piles = {
                name: tuple(map(face_of, items_of(row))) for name, row in rows_in("answer", answer)
            }
            self.reel.keep(Told(words), Picture(piles), None, [])
            return
        if outcome.error is not None and outcome.error is self.failure[0]:
            self.stack = self.failure[1]
        elif was_full or not self.stack:
            self.stack = [self.root]
        self.reel.keep(Told(words), self._last_picture(answer, was_full), self.line, self.stack)

    def _last_picture(self, answer: Any, was_full: bool) -> Picture:
        self.calls = {call.frame: call for call in self.stack}
        for call in self.stack:
            call.refresh()
            call.results = []
        last = self.stack[-1]
        # A tuple is often a few numbers about the cards, such as two positions.
        cards = {t for value in last.variables.values() for t in self.table.tokens_in(value)}
        if isinstance(answer, tuple) and cards.isdisjoint(self.table.tokens_in(answer)):
            answer = bool(answer)
        # Such as `return list(deck)`: the cards are in sight already, in that order.
        is_shown = isinstance(answer, list) and any(
            tuple(map(face_of, answer)) == self.reel.shown.piles.get(name)
            for name in (self.chosen or {}).values()
        )
        if is_shown and not was_full:
            answer = None
        if items_of(answer) is not None:
            last.variables["answer"] = answer
            if self.chosen is not None:
                self.chosen = {**self.chosen, "answer": self.chosen.get("answer", "Answer")}
        if not last.is_failing and (was_full or answer is None or items_of(answer) is not None):
            last.indices, last.holds = [], {}  # the cards are the result, so let them stand alone
        self._update(Reads(among=[t for row in self.table.rows.values() for t in row.tokens]))
        self.table.show_whole(answer)
        return self._picture()

    def run(
        self, function: Callable[..., Any], args: tuple[Any, ...], **limits: Any
    ) -> tuple[Trace, guard.Outcome]:
        if clear := getattr(function, "cache_clear", None):
            clear()  # or a second replay would have nothing to show
        outcome = guard.attempt(function, args, self.observe, **limits)
        self._end(outcome)
        if unseen := [n for n in self.chosen or () if n not in {*self.variables_seen, "answer"}]:
            self.notes.append(f"piles= names {', '.join(unseen)}, but no such variable was seen.")
        name = self.root.frame.f_code.co_name if self.root else "function"
        name = getattr(function, "__name__", name) if name == "function" else name
        title = f"{name}({', '.join(map(brief, args))})"
        result = outcome.value
        if self.reel.tally and isinstance(result, list):
            result = list(map(unwrap, result))
        return Trace(title, self.reel.finished(), tuple(self.listing.lines), result), outcome
