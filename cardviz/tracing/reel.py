"""Keep a watched run's steps: the table, the words, the lit line and the stack of calls."""

from collections.abc import Mapping
from dataclasses import replace

from cardviz.cards.words import label
from cardviz.tracing.calls import Call
from cardviz.tracing.comparisons import Tally
from cardviz.tracing.narration import Told
from cardviz.tracing.picture import Picture
from cardviz.tracing.step import Step

_CALLS_SHOWN = 8


class Reel:
    """With a `tally`, the counters are comparisons and moves, in place of the variables."""

    def __init__(self, most_steps: int, tally: Tally | None) -> None:
        self.most_steps, self.tally = most_steps, tally
        self.steps: list[Step] = []
        self.shown = Picture()
        self.moves = 0
        self._looks_from: int | None = None

    @property
    def is_full(self) -> bool:
        return len(self.steps) >= self.most_steps - 1  # the last is kept for the ending

    def _costs(self) -> Mapping[str, int]:
        return {"comparisons": self.tally.count, "moves": self.moves} if self.tally else {}

    def settle(self) -> None:
        """A look is kept just before its line runs, so it is counted just after."""
        if self.tally and self._looks_from is not None:
            for index in range(self._looks_from, len(self.steps)):
                self.steps[index] = replace(self.steps[index], counters=self._costs())
        self._looks_from = None

    def finished(self) -> tuple[Step, ...]:
        """An empty list looks like a row. If it went on to hold piles, that row was never one."""
        names = {name for step in self.steps for name in step.piles}
        rows = {name for step in self.steps for name, cards in step.piles.items() if cards}
        unreal = {name for name in names - rows if {f"{name} 1", f"{name}[0]"} & names}
        makes_calls = any(len(step.calls) > 1 for step in self.steps)
        return tuple(
            replace(
                step,
                piles={name: cards for name, cards in step.piles.items() if name not in unreal},
                pointers={name: at for name, at in step.pointers.items() if at[0] not in unreal},
                calls=step.calls if makes_calls else (),  # a lone call would repeat the title
            )
            for step in self.steps
        )

    def _gives_away(self, told: Told) -> bool:
        """Whether the last step singled out the answer, so that Predict should ask before it."""
        if not told.question or len(self.steps) < 2:
            return False
        earlier, last = self.steps[-2:]
        tagged = [place for name, place in last.tags.items() if earlier.tags.get(name) != place]
        singled_out = [*last.marked, *(last.row(pile)[position] for pile, position in tagged)]
        return not last.question and told.question.answer in map(label, singled_out)

    def keep(self, told: Told, shown: Picture, line: int | None, stack: list[Call]) -> None:
        if told.marked and self._looks_from is None:
            self._looks_from = len(self.steps)
        calls = []
        for depth, call in enumerate(stack):
            calls.append(" " * depth + call.title)
            calls += [" " * (depth + 1) + words for words in call.returned[-2:]]
        moved = [token for token in told.moved if token in shown.places]
        marked = [token for token in dict.fromkeys(told.marked) if token in shown.places]
        question, early = told.question, self._gives_away(told)
        if question and early:
            question = question._replace(why=f"{self.steps[-1].narration} {question.why}")
        self.shown = shown
        step = Step(
            told.words,
            shown.piles,
            moved=[token.face for token in moved],
            counters=self._costs() or shown.counters,
            line=line,
            marked=[token.face for token in marked],
            question=question,
            asked_early=int(early),
            pointers=shown.pointers,
            tags=shown.tags,
            gaps=shown.gaps,
            calls=tuple(calls[-_CALLS_SHOWN:]),
            moved_at=[shown.places[token] for token in moved],
            marked_at=[shown.places[token] for token in marked],
        )
        self.steps.append(step)
