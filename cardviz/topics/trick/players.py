"""What the players say about the card trick."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cardviz.cards.deck import Deck
from cardviz.cards.words import plural, say
from cardviz.topics.trick import plain as trick
from cardviz.tracing.step import Question, Step, Trace
from cardviz.tracing.story import Story, Variables

MAX_MOVES = 20_000
# Past this many moves in all, a step is a whole turn's moves.
EVERY_MOVE_UP_TO = 400


def _is_brief(counts: Sequence[int]) -> bool:
    if sum(counts) > MAX_MOVES:
        raise ValueError(
            f"A player makes at most {MAX_MOVES:,} moves, and this rule needs {sum(counts):,}. "
            "Try a smaller rule, or cv.arrange_trick for the answer without a picture."
        )
    return sum(counts) <= EVERY_MOVE_UP_TO


def arranging(counts: Sequence[int]) -> Trace:
    story = Story("Stacking the trick, backwards", trick.arrange_trick)
    n, brief = len(counts), _is_brief(counts)
    made_before = [*accumulate(reversed(counts), initial=0)][::-1]

    def step(words: str, v: Variables, made: int, ask: Question | None = None) -> Step:
        table = {"Still to place": tuple(range(1, v.card)), "Deck": Deck(v.deck)}
        counters = {"card": v.card, "moves": made_before[v.card] + made}
        return Step(words, table, (v.deck[0],), counters, question=ask)

    @story.after("deck.appendleft(card)")
    def _(v: Variables) -> Step:
        return step(f"Undo the reveal of {v.card}: put it back on top.", v, 0)

    @story.after("deck.pop()")
    def _(v: Variables) -> Step | None:
        made, count, size = v._ + 1, counts[v.card - 1], len(v.deck)
        if not brief and made < count:
            return None
        words = f"Move {made} of {count}: bring {v.deck[0]} from the bottom to the top."
        if not brief:
            words = f"Bring the bottom card to the top {plural(count, 'time')}."
        elif size == 1:
            words = f"Move {made} of {count}: a lone card is both bottom and top, so it stays."
        ask = None
        if (made == 1 or not brief) and 1 < size <= 13:
            top = v.deck[(made - count) % size]
            why = f"{plural(count, 'move')} round {size} cards "
            why += (
                f"lift the bottom {plural(count % size, 'card')} to the top, as one block."
                if count % size
                else "bring every card back to where it was."
            )
            prompt = f"After {plural(count, 'move')} from bottom to top, which card is on top?"
            ask = Question(prompt, tuple(map(say, sorted(v.deck))), say(top), why)
        return step(words, v, made, ask)

    words = "Start from the end of the trick: every card revealed, and the deck empty."
    opening = Step(
        words, {"Still to place": tuple(range(1, n + 1)), "Deck": Deck()}, (), {"moves": 0}
    )
    return story.tell(opening, n, lambda turn: counts[turn - 1])


def performing(deck: Deck, counts: Sequence[int]) -> Trace:
    story = Story("Performing the trick", trick.perform_trick)
    brief, wanted = _is_brief(counts), sorted(deck)
    made_before = [0, *accumulate(counts)]
    failed = False

    def step(words: str, v: Variables, made: int, card: object) -> Step:
        counters = {"turn": v.turn, "moves": made_before[v.turn - 1] + made}
        return Step(words, {"Deck": Deck(v.deck), "Revealed": v.revealed}, (card,), counters)

    @story.after("deck.append(deck.popleft())")
    def _(v: Variables) -> Step | None:
        made, count = v._ + 1, counts[v.turn - 1]
        if failed or (not brief and made < count):
            return None
        words = f"Move {made} of {count}: {say(v.deck[-1])} goes from the top to the bottom."
        return step(words if brief else f"Move {count} under.", v, made, v.deck[-1])

    @story.after("revealed.append")
    def _(v: Variables) -> Step | None:
        nonlocal failed
        if failed:
            return None
        card, expected = v.revealed[-1], wanted[v.turn - 1]
        failed = card != expected
        words = f"Reveal the top card: it is {say(card)}"
        words += f", not {say(expected)}, so the trick fails here." if failed else ", as promised."
        return replace(step(words, v, counts[v.turn - 1], card), marked=(card,) * failed)

    opening = Step("The stacked deck.", {"Deck": deck, "Revealed": ()}, (), {"moves": 0})
    return story.tell(opening, deck, lambda turn: counts[turn - 1])
