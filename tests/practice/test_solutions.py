"""Each worked solution against a brute force that follows the statement and shares no code."""

from fractions import Fraction
from itertools import chain, combinations, count, pairwise, permutations, product
from math import comb

import pytest

from cardviz.practice.exercise import all_exercises


def one_to(n):
    return list(range(1, n + 1))


def subsets(items):
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def distance(start, goal, moves):
    level = {tuple(start)}
    for steps in count():
        if tuple(goal) in level:
            return steps
        level = {tuple(after) for before in level for after in moves(list(before))}


def divisions(deck):
    parts = [list(part) for part in subsets(deck) if part]
    return [(top, rest) for top, rest in product(parts, parts) if top + rest == deck]


def is_interleaving(left, right, order):
    return all(order.index(a) < order.index(b) for a, b in (*pairwise(left), *pairwise(right)))


def interleavings(left, right):
    return [list(o) for o in permutations(left + right) if is_interleaving(left, right, o)]


def riffles(deck):
    return [o for cut in range(1, len(deck)) for o in interleavings(deck[:cut], deck[cut:])]


def count_interleavings(n, m):
    return sum(word.count("L") == n for word in product("LR", repeat=n + m))


def count_rising(order):
    wanted = 1
    for passes in count(1):
        for card in order:
            wanted += card == wanted
        if wanted > len(order):
            return passes


def missing_orders(k):
    made = riffles(one_to(k))
    return [list(order) for order in permutations(one_to(k)) if list(order) not in made]


def riffles_needed(order):
    shuffles = riffles(list(range(len(order))))
    return distance(sorted(order), order, lambda deck: ([deck[i] for i in s] for s in shuffles))


def out_faro(deck):
    return [deck[place // 2 + place % 2 * len(deck) // 2] for place in range(len(deck))]


def eulerian(k, s):
    return sum(count_rising(order) == s for order in permutations(one_to(k)))


def play(deck, moves):
    deck, shown = list(deck), []
    while deck:
        for _ in range(moves(len(shown) + 1)):
            deck.append(deck.pop(0))
        shown.append(deck.pop(0))
    return shown


def perform_trick(deck):
    return play(deck, lambda turn: turn)


def arrange_trick(n):
    return next(list(o) for o in permutations(one_to(n)) if perform_trick(o) == one_to(n))


def last_card(n, under):
    return play(one_to(n), lambda turn: under)[-1]


def deal_piles(deck):
    """The first pile takes every new low, and the others are dealt from what it leaves."""
    is_low = [all(card < seen for seen in deck[:i]) for i, card in enumerate(deck)]
    first, rest = ([c for c, low in zip(deck, is_low) if low == kind] for kind in (True, False))
    return [first, *deal_piles(rest)] if deck else []


def fewest_moves(deck):
    def moves(hand):
        for source, target in permutations(range(len(hand)), 2):
            moved = list(hand)
            moved.insert(target, moved.pop(source))
            yield moved

    return distance(deck, sorted(deck), moves)


def merge(left, right):
    return sorted(left + right)


def count_inversions(deck):
    def moves(hand):
        return (hand[:i] + [b, a] + hand[i + 2 :] for i, (a, b) in enumerate(pairwise(hand)))

    return distance(deck, sorted(deck), moves)


def fewest_swaps(order):
    def moves(hand):
        return ([{a: b, b: a}.get(c, c) for c in hand] for a, b in combinations(hand, 2))

    return distance(order, sorted(order), moves)


def chance_between(odds, low, high):
    return sum(odds.get(result, 0) for result in range(low, high + 1))


def total_variation(p, q):
    """The most by which the two laws differ on any event."""
    return max(sum(p.get(x, 0) - q.get(x, 0) for x in event) for event in subsets({*p, *q}))


def mean_piles_after_riffle(k):
    """A binomial cut, and then each of its interleavings equally likely."""
    mean = 0
    for cut in range(k + 1):
        orders = interleavings(one_to(k)[:cut], one_to(k)[cut:])
        piles = sum(len(deal_piles(order)) for order in orders)
        mean += Fraction(comb(k, cut), 2**k) * Fraction(piles, len(orders))
    return mean


BRUTE_FORCES = [
    *(divisions, interleavings, riffles, is_interleaving, count_interleavings, count_rising),
    *(missing_orders, riffles_needed, out_faro, eulerian, perform_trick, arrange_trick, last_card),
    *(deal_piles, fewest_moves, merge, count_inversions, fewest_swaps),
    *(chance_between, total_variation, mean_piles_after_riffle),
]
MOST_CARDS = {divisions: 8, count_inversions: 5}


@pytest.mark.parametrize("brute_force", BRUTE_FORCES)
def test_a_solution_agrees_with_brute_force(brute_force):
    task = all_exercises()[brute_force.__name__]
    most = MOST_CARDS.get(brute_force)
    settle = sorted if task.any_order else lambda answer: answer
    for args in task.inputs:
        if most is None or len(args[0]) <= most:
            assert settle(task(*args)) == settle(brute_force(*args)), args


def test_longest_increasing_is_one_of_the_longest_and_any_of_them_is_accepted():
    task = all_exercises()["longest_increasing"]
    for (deck,) in task.inputs:
        rising = [list(s) for s in subsets(deck) if all(a < b for a, b in pairwise(s))]
        longest = [cards for cards in rising if len(cards) == len(rising[-1])]
        assert task(deck) in longest
        for cards in map(list, (*subsets(deck), *subsets(sorted(deck)))):
            assert (task.accept(cards, deck) is True) == (cards in longest)
