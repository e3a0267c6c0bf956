"""What the players say about patience sorting."""

from collections.abc import Sequence
from typing import Any

from cardviz.cards.deck import Deck
from cardviz.cards.words import plural, say
from cardviz.topics.patience import plain as patience
from cardviz.tracing.comparisons import Tally, unwrap
from cardviz.tracing.step import MAX_CARDS, Node, Pile, Question, Step, Trace
from cardviz.tracing.story import Story, Variables

_NEW_PILE = "A new pile"
_PILE_NAMES = [f"Pile {i + 1}" for i in range(MAX_CARDS)]
# Entry i of a heap hangs at the path that the binary digits of i + 1 spell.
_HEAP_PATHS = [tuple(map(int, bin(i + 1)[3:])) for i in range(MAX_CARDS)]


def _columns(piles: Sequence[Sequence[Any]]) -> dict[str, Pile]:
    return dict(zip(_PILE_NAMES, map(Pile, piles)))


def _opening(deck: Deck) -> Step:
    return Step(f"{plural(len(deck), 'card')} to deal, and an empty table.", {"Deck": deck})


def _narrate_dealing(story: Story, deck: Deck) -> None:
    @story.after("piles.append([card])", "piles[place].append(card)")
    def _(v: Variables) -> Step:
        card, pile = say(v.card), v.piles[v.place]
        larger = "at least as large as" if v.stack_equal else "larger than"
        if len(pile) == 1:
            answer, why = _NEW_PILE, f"No top card is {larger} {card}."
            words = f"No top card is {larger} {card}, so it starts pile {v.place + 1}."
        else:
            answer = f"Pile {v.place + 1}"
            why = f"{say(pile[-2])} is the smallest top card that is {larger} {card}."
            words = f"{card} goes on {say(pile[-2])}, the smallest top card {larger} it."
        before = len(v.piles) - (len(pile) == 1)
        choices = (*_columns(v.piles[:before]), _NEW_PILE)
        ask = Question(f"Where does {card} go?", choices, answer, why) if before else None
        table = {"Deck": deck[sum(map(len, v.piles)) :], **_columns(v.piles)}
        return Step(words, table, (v.card,), {"piles": len(v.piles)}, question=ask)


def dealing(deck: Deck, stack_equal: bool) -> Trace:
    story, tally = Story("Dealing the piles", patience.deal_piles), Tally()
    _narrate_dealing(story, deck)
    return story.tell(_opening(deck), tally.wrap(deck), stack_equal, tally=tally)


def sorting(deck: Deck) -> Trace:
    functions = patience.patience_sort, patience.deal_piles, patience.collect
    story, tally = Story("Patience sort", *functions, tree_title="Heap of top cards"), Tally()
    _narrate_dealing(story, deck)

    def step(words: str, v: Variables, taken: tuple[Any, ...] = (), ask: Any = None) -> Step:
        tree = tuple(
            Node(_HEAP_PATHS[i], "" if taken and not i else unwrap(top), not i)
            for i, (top, _) in enumerate(v.heap)
        )
        table = {"Sorted": tuple(getattr(v, "done", ())), **_columns(v.piles)}
        return Step(words, table, taken, {"piles": len(v.heap)}, tree=tree, question=ask)

    @story.after("heapify(heap)")
    def _(v: Variables) -> Step:
        return step("All are dealt, so put the top cards in a heap, smallest at the root.", v)

    @story.after("done.append")
    def _(v: Variables) -> Step:
        card = say(v.done[-1])
        tops = tuple(dict.fromkeys(say(top) for top, _ in sorted(v.heap, key=lambda e: e[1])))
        why = f"{card} is the smallest top card, and every covered card is at least as large."
        ask = Question("Which card is collected next?", tops, card, why) if tops[1:] else None
        return step(
            f"Collect {card}, the smallest top card, from pile {v.i + 1}.", v, (v.done[-1],), ask
        )

    @story.after("heapreplace(heap")
    def _(v: Variables) -> Step:
        return step(f"Pile {v.i + 1} now shows {say(v.piles[v.i][-1])}, which joins the heap.", v)

    @story.after("heappop(heap)")
    def _(v: Variables) -> Step:
        end = "so it leaves the heap" if v.heap else "and the deck is sorted"
        return step(f"Pile {v.i + 1} is empty, {end}.", v)

    return story.tell(_opening(deck), tally.wrap(deck), tally=tally)


def longest(deck: Deck) -> Trace:
    story = Story("A longest increasing subsequence", patience.longest_increasing)
    piles: list[list[Any]] = []

    @story.after("tops[place : place + 1]")
    def _(v: Variables) -> Step:
        piles.extend([[]] * (v.place == len(piles)))
        piles[v.place].append(v.card)
        link = v.back[v.i]
        behind = () if link is None else (deck[link],)
        words = f"{say(v.card)} goes on pile {v.place + 1}, and points back to "
        words += f"{say(*behind)}, the top of the pile to its left." if behind else "nothing."
        table = {"Deck": deck[v.i + 1 :], **_columns(piles)}
        return Step(words, table, (v.card,), {"piles": len(piles)}, marked=behind)

    @story.after("chain.append")
    def _(v: Variables) -> Step:
        card, chain = say(v.chain[-1]), tuple(v.chain[::-1])
        words = f"Start from {card}, the top of the last pile."
        if len(chain) > 1:
            words = f"Follow the pointer from {say(chain[1])} back to {card}."
        table = {"Subsequence": chain, **_columns(piles)}
        counters = {"piles": len(piles), "length": len(chain)}
        return Step(words, table, chain[:1], counters, marked=chain)

    return story.tell(_opening(deck), deck)
