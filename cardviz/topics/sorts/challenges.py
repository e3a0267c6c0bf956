"""The bug to find in the lesson on sorting."""

from cardviz.practice.exercise import exercise
from cardviz.practice.inputs import LARGE, hands
from cardviz.topics.sorts.plain import SORTS

Row = list[int]


@exercise(
    inputs=hands(range(6)),
    larger=hands(LARGE),
    forbid=["sorted", "sort", *SORTS.values()],
    hints=[
        "It stops too soon. Step through its last pass: did that pass swap anything?",
        "Follow `swapped` through that pass. It should say whether any pair was swapped.",
        "Each comparison overwrites `swapped`. Set it to True at a swap, and otherwise leave it.",
    ],
)
def bubble_sort(deck: Row) -> Row:
    cards = list(deck)
    while True:
        swapped = False
        for i in range(len(cards) - 1):
            if cards[i] > cards[i + 1]:
                cards[i], cards[i + 1] = cards[i + 1], cards[i]
                swapped = True  # and it stays so for the rest of the pass
        if not swapped:
            return cards


def _one_pass(deck: Row) -> Row:
    cards = list(deck)
    for i in range(len(cards) - 1):
        cards[i : i + 2] = sorted(cards[i : i + 2])
    return cards


@bubble_sort.mistake("It stops after a pass that did make a swap. What does it remember of a pass?")
def _remembers_the_last_pair(deck: Row) -> Row:
    cards = _one_pass(deck)
    return cards if cards[-1:] == deck[-1:] else _remembers_the_last_pair(cards)


bubble_sort.mistake("It makes only one pass. Does anything record that a swap was made?")(_one_pass)
