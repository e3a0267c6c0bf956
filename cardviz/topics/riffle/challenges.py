"""The riffle exercises that no cell of a lesson answers, and the bugs to find.

A bug's advice only says where to look, because Run All shows it before the hunt has begun.
"""

from itertools import product

from cardviz.practice.exercise import exercise
from cardviz.practice.inputs import decks
from cardviz.topics.riffle.exercises import Row, interleavings, out_faro

_PACKETS = [(deck[:cut], deck[cut:]) for (deck,) in decks(range(8)) for cut in range(len(deck) + 1)]


@exercise(
    inputs=(
        (left, right, "".join(thumbs))
        for left, right in _PACKETS
        if len(left + right) <= 5
        for thumbs in product("LR", repeat=len(left + right))
        if thumbs.count("L") == len(left)
    ),
    hints=[
        "Step on until two cards are on the table. Which of them should be on top?",
        "A list starts with its top card, so `append` slides a card under all the others.",
        "`table.insert(0, card)` puts a card on top. Or turn the list round at the end.",
    ],
)
def drop_cards(left: Row, right: Row, thumbs: str) -> Row:
    left, right = list(left), list(right)
    table = []
    for thumb in thumbs:
        if thumb == "L":
            table.append(left.pop())
        else:
            table.append(right.pop())
    return table[::-1]  # the last card to fall is the top one


drop_cards.mistake("The bug is still there. Where should the first card to fall end up?")(
    lambda left, right, thumbs: drop_cards(left, right, thumbs)[::-1]
)
drop_cards.mistake("That builds the deck from the top. A thumb lets go of the bottom card.")(
    lambda left, right, thumbs: drop_cards(left, right, thumbs[::-1])
)


@exercise(
    inputs=_PACKETS,
    any_order=True,
    hints=[
        "Start from all the interleavings. Which of them must go?",
        "Spell an outcome as a word: L for each card that is `in left`, and R for the others.",
        '`"LLL" in word` says whether the left packet gave three cards in a row.',
    ],
)
def neat_interleavings(left: Row, right: Row) -> list[Row]:
    neat = []
    for order in interleavings(left, right):
        word = ""
        for card in order:
            word += "L" if card in left else "R"
        if "LLL" not in word and "RRR" not in word:
            neat.append(order)
    return neat


neat_interleavings.mistake("These are all the interleavings. Leave out those with a clump.")(
    lambda left, right: interleavings(left, right)
)


@exercise(
    inputs=((k, place) for k in [*range(2, 7), 52] for place in range(1, k + 1)),
    forbid=["riffles"],
    hints=[
        "Each way is a word of k letters, L or R. Which letter stands for the old top card?",
        "It is the first L. So the letters before that place are all R, and those after are free.",
        "n free letters make `2**n` words. Is any of those all L, or all R?",
    ],
)
def top_card_ways(k: int, place: int) -> int:
    words: int = 2 ** (k - place)  # R, R, ..., then the first L, then anything
    if place == 1:
        return words - 1  # all L would leave the right packet empty
    return words


top_card_ways.mistake("That counts the word that is all L, but a packet may not be empty.")(
    lambda k, place: 2 ** (k - place)
)
top_card_ways.mistake("Only in place 1 can the word be all L. Elsewhere it starts with an R.")(
    lambda k, place: 2 ** (k - place) - 1
)


@exercise(
    inputs=(
        (order,)
        for left, right in _PACKETS
        if left + right == list(range(1, len(left + right) + 1))
        for order in interleavings(left, right)
    ),
    forbid=["rising_sequences"],
    hints=[
        "Note each card that the loop asks about. Does it ask about all five?",
        "A `for` loop walks along by position. What happens to the positions when a card leaves?",
        "Loop over a list that stays as it is.",
    ],
)
def unriffle(order: Row) -> tuple[Row, Row]:
    left: Row = []
    right = list(order)
    for card in order:  # `right` closes up as cards leave, so a loop over it would skip some
        if card == len(left) + 1:
            left.append(card)
            right.remove(card)
    return left, right


@unriffle.mistake("The bug is still there. Watch which cards the loop asks about.")
def _skipping(order: Row) -> tuple[Row, Row]:
    left: Row = []
    right = list(order)
    for card in right:
        if card == len(left) + 1:
            left.append(card)
            right.remove(card)
    return left, right


@exercise(
    inputs=[*decks([*range(0, 13, 2), 52]), ([7, 7, 2, 7],)],
    forbid=["faro", "show_faro"],
    hints=[
        "The first card goes to the right place. Where should the second go, and where does it?",
        "Each card that slides in pushes the rest of the top half one place further down.",
        "The bottom half's cards belong at positions 0, 2, 4 and so on. Say that with `i`.",
    ],
)
def in_faro(deck: Row) -> Row:
    woven = list(deck)
    half = len(woven) // 2
    for i in range(half):
        woven.insert(2 * i, woven.pop(half + i))  # i pairs are already above it
    return woven


in_faro.mistake("The bug is still there: this only cuts the deck. Watch the second card go in.")(
    lambda deck: deck[len(deck) // 2 :] + deck[: len(deck) // 2]
)
in_faro.mistake("That is an out-faro. An in-faro makes the top card second.")(
    lambda deck: out_faro(deck)
)
