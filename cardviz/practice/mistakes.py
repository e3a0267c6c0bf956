"""Known misconceptions, each as a function that makes it, with the message that names it."""

import operator
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations
from math import factorial
from typing import Any

import cardviz as api
from cardviz.practice import solutions as right
from cardviz.practice.solutions import Row


def _every_cut(deck: Row, first: int, last: int) -> list[tuple[Row, Row]]:
    return [(deck[:cut], deck[cut:]) for cut in range(first, len(deck) + last)]


def _riffles_of(cuts: list[tuple[Row, Row]]) -> list[Row]:
    return [order for cut in cuts for order in right.interleavings(*cut)]


def _inverse(order: Row) -> Row:
    return [order.index(card) + 1 for card in sorted(order)]


def _runs(order: Row) -> int:
    return 1 + sum(a > b for a, b in pairwise(order))


def _stacked(n: int, turns: Callable[[int], int]) -> Row:
    deck: deque[int] = deque()
    for card in range(n, 0, -1):
        deck.appendleft(card)
        deck.rotate(turns(card))
    return list(deck)


def _dealt(deck: Row, choose: Callable[[int, list[Row]], list[Row]]) -> list[Row]:
    piles: list[Row] = []
    for card in deck:
        if not (fitting := choose(card, piles)):
            piles += (fitting := [[]])
        fitting[0].append(card)
    return piles


def _greedy(deck: Row) -> Row:
    return [card for i, card in enumerate(deck) if all(card > seen for seen in deck[:i])]


def _longest_block(deck: Row) -> Row:
    blocks = (deck[i:j] for i in range(len(deck)) for j in range(i + 1, len(deck) + 1))
    return max((b for b in blocks if all(x < y for x, y in pairwise(b))), key=len)


def _merged(a: Row, b: Row, first: Callable[[int, int], bool], rest: bool) -> Row:
    runs, merged = (deque(a), deque(b)), []
    while all(runs):
        merged.append(runs[not first(runs[0][0], runs[1][0])].popleft())
    return merged + [*runs[0], *runs[1]] * rest


_EMPTY = "A packet is empty. Each needs at least one card, so the cut goes from 1 to len(deck) - 1."
_RUNS = (
    "This counts runs of neighbours that go up. A rising sequence follows consecutive values "
    "(1, then 2, then 3) wherever they lie."
)
_TOPS = (
    "These are the pile tops. There are as many as in the answer, but they needn't come in that "
    "order in the deck. When a card is dealt, remember the top of the pile to its left."
)
_ENDS = "Both ends count: `low <= piles <= high`. Remember that range() stops one short."

MISTAKES: dict[str, list[tuple[Callable[..., Any], str]]] = {
    "divisions": [
        *((lambda d, e=e: _every_cut(d, *e), _EMPTY) for e in ((0, 0), (0, 1), (1, 1))),
        (lambda d: _every_cut(d, 1, -1), "The last cut is missing: range() stops one short."),
    ],
    "interleavings": [
        (
            lambda a, b: [],
            "It never gives a result. With an empty packet there is still one interleaving: the "
            "other packet as it is. In a generator, a recursive call needs `yield from`, and "
            "`return` gives nothing.",
        ),
        (
            lambda a, b: permutations(a + b),
            "These are all the orders. An interleaving keeps each packet's cards in their order.",
        ),
        (
            lambda a, b: [a + b],
            "Only the left packet is ever tried first. Try both: two `if`s, not `if` and `elif`.",
        ),
        (
            lambda a, b: [order[::-1] for order in right.interleavings(a, b)],
            "Each order is upside down. The top card is written first.",
        ),
    ],
    "riffles": [
        *(
            (lambda d, e=e: _riffles_of(_every_cut(d, *e)), _EMPTY)
            for e in ((0, 0), (0, 1), (1, 1))
        ),
        (
            lambda d: set(map(tuple, right.riffles(d))),
            "Repeats were dropped. Every division can give the unchanged deck, and each of those "
            "ways counts, so don't use a set.",
        ),
        (
            lambda d: [
                [d[i - 1] for i in _inverse(o)] for o in right.riffles(list(range(1, len(d) + 1)))
            ],
            "These are the inverse permutations: dealing the deck out into two packets, where a "
            "riffle merges two packets into the deck.",
        ),
    ],
    "is_interleaving": [
        (
            lambda a, b, order: sorted(a + b) == sorted(order),
            "Having the right cards isn't enough: each packet must also keep its order.",
        ),
        *(
            (
                lambda *args, side=side: [c for c in args[2] if c in args[side]] == args[side],
                "Only one packet's order is checked. Check both.",
            )
            for side in (0, 1)
        ),
    ],
    "count_interleavings": [
        (lambda n, m: 2 ** (n + m), "That counts every word of L and R, but exactly n must be L."),
        (
            lambda n, m: factorial(n + m),
            "That counts every order. Divide out the n! and m! orders within the packets.",
        ),
    ],
    "count_rising": [
        (_runs, _RUNS),
        (
            lambda order: right.count_rising(order) - 1,
            "That counts the breaks between sequences. There is one more sequence than breaks.",
        ),
    ],
    "missing_orders": [
        (lambda k: [o for o in permutations(range(1, k + 1)) if _runs(list(o)) > 2], _RUNS),
        (
            lambda k: [o for o in permutations(range(1, k + 1)) if right.count_rising(list(o)) < 3],
            "These are the orders that one riffle can make. List the others.",
        ),
    ],
    "riffles_needed": [
        (
            lambda order: right.count_rising(order) - 1,
            "A riffle can double the rising sequences, and doesn't just add one.",
        ),
        (
            lambda order: right.count_rising(order).bit_length() - 1,
            "That is one too few. One riffle makes at most 2 rising sequences, so 3 need two.",
        ),
        (lambda order: (_runs(order) - 1).bit_length(), _RUNS),
    ],
    "out_faro": [
        (
            lambda d: api.faro(d, out=False),
            "That is an in-faro. An out-faro keeps the top card on top.",
        ),
        (
            lambda d: d[::2] + d[1::2],
            "That is the inverse permutation: it deals into two packets. Cut, then alternate.",
        ),
    ],
    "eulerian": [
        (
            lambda k, s: right.eulerian(k, s + 1),
            "That takes s as the number of breaks. The sorted deck has one rising sequence.",
        ),
    ],
    "perform_trick": [
        (
            lambda d: api.perform_trick(d, lambda turn: -turn % (len(d) - turn + 1)),
            "The deck rotates the wrong way. Performing moves the top card under: rotate(-1).",
        ),
        (
            lambda d: api.perform_trick(d, lambda turn: turn - 1),
            "Each turn moves one card too few. The first turn moves 1, so count turns from 1.",
        ),
        (
            lambda d: api.perform_trick(d, lambda turn: 1),
            "Every turn moves one card, but turn i should move i.",
        ),
    ],
    "arrange_trick": [
        (
            lambda n: _stacked(n, lambda card: -card),
            "The deck rotates the wrong way. The trick moves the top card to the bottom, so "
            "undoing it brings the bottom card to the top.",
        ),
        (
            lambda n: _inverse(right.arrange_trick(n)),
            "That is the inverse permutation: what a sorted deck would reveal, or where each card "
            "lies. The stack says which card lies at each place.",
        ),
        (
            lambda n: _stacked(n, lambda card: card - 1),
            "Each card makes one move too few, or the two steps are swapped, which comes to the "
            "same. Put the card on top first, and then make as many moves as its value.",
        ),
        (
            lambda n: right.arrange_trick(n)[::-1],
            "The stack is upside down: list the top card first.",
        ),
        (
            lambda n: _stacked(n, lambda card: card * (card <= n - card + 1)),
            "Moves are lost when there are more of them than cards. They wrap round: use `%`.",
        ),
    ],
    "last_card": [
        (lambda n, under: right.last_card(n, under) - 1, "The cards are numbered from 1, not 0."),
        (
            lambda n, under: right.last_card(n, under - 1),
            "One card too few goes under: `under` cards move, and the next one is removed.",
        ),
    ],
    "deal_piles": [
        (
            lambda d: api.deal_piles(d, stack_equal=True),
            "A card went on an equal card. Here it may go only on a larger one: `<`, not `<=`.",
        ),
        (
            lambda d: _dealt(d, lambda c, piles: [p for p in piles if c > p[-1]]),
            "The comparison is the wrong way round: a card goes on a larger card.",
        ),
        (
            lambda d: _dealt(d, lambda c, piles: [p for p in piles if c < p[0]]),
            "This compares with each pile's bottom card. The top card is the last: pile[-1].",
        ),
        (
            lambda d: _dealt(d, lambda c, piles: [p for p in piles if c < p[-1]][-1:]),
            "A card went on the last pile that fits. Take the leftmost: its top is the smallest.",
        ),
        (
            lambda d: [pile[::-1] for pile in right.deal_piles(d)],
            "Each pile is upside down. A pile is written bottom card first.",
        ),
    ],
    "longest_increasing": [
        (lambda d: [pile[-1] for pile in api.deal_piles(d, stack_equal=True)], _TOPS),
        (lambda d: [pile[-1] for pile in api.deal_piles(d)], _TOPS),
        (_greedy, "This takes every card that fits. Skipping a high card can leave room for more."),
        (_longest_block, "The cards of a subsequence needn't be next to each other."),
    ],
    "fewest_moves": [
        (
            lambda d: len(right.deal_piles(d)),
            "That counts the cards that stay. Count those that move.",
        ),
        (right.count_inversions, "That counts swaps of neighbours. One move can pass many cards."),
        (
            lambda d: len(d) - len(right.longest_increasing(d)),
            "Equal cards are already in order, so both can stay.",
        ),
    ],
    "merge": [
        *(
            (
                partial(_merged, first=first, rest=False),
                "When one list runs out, add the other's rest.",
            )
            for first in (operator.le, operator.lt)
        ),
        *(
            (
                partial(_merged, first=first, rest=True),
                "It takes the larger front card, not the smaller.",
            )
            for first in (operator.ge, operator.gt)
        ),
        (lambda a, b: sorted({*a, *b}), "Repeats were dropped. Equal cards are both kept."),
    ],
    "count_inversions": [
        (lambda d: _runs(d) - 1, "That compares only neighbours. Any two cards can be inverted."),
        (
            lambda d: sum(a >= b for i, a in enumerate(d) for b in d[i + 1 :]),
            "Equal cards aren't out of order: use `>`, not `>=`.",
        ),
    ],
    "fewest_swaps": [
        (right.count_inversions, "That counts swaps of neighbours. Here any two cards may swap."),
        (
            lambda order: sum(card != i for i, card in enumerate(order, 1)),
            "That counts misplaced cards, but one swap can put two of them right.",
        ),
    ],
    "chance_between": [
        (lambda odds, low, high: right.chance_between(odds, low, high - 1), _ENDS),
        (lambda odds, low, high: right.chance_between(odds, low + 1, high - 1), _ENDS),
    ],
    "total_variation": [
        (
            lambda p, q: 2 * right.total_variation(p, q),
            "Each difference is counted twice, as an excess and as a shortfall. Halve the sum.",
        ),
        (
            lambda p, q: sum(abs(p[x] - q.get(x, 0)) for x in p) / 2,
            "Values that only q has are left out. Go through the keys of both.",
        ),
    ],
    "mean_piles_after_riffle": [
        (
            lambda k: Fraction(
                sum(len(right.deal_piles(o)) for o in right.riffles(list(range(k)))), 2**k - 2
            ),
            "That is the mean over the listed outcomes. GSR also allows an empty packet, which "
            "leaves the deck unchanged in two more ways.",
        ),
    ],
}
