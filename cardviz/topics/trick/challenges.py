"""The exercises on the card trick that no cell of the lesson answers."""

from collections import deque

from cardviz.practice.exercise import exercise
from cardviz.practice.inputs import LARGE, hands, orders

Row = list[int]


@exercise(
    inputs=[*orders(range(6)), *hands(range(1, 4))],
    larger=orders(LARGE),
    hints=[
        "Performing, the last turn of three moves three cards. How many does the film undo?",
        "Does the performer need to know which card is coming, to know how many go under?",
        "In `stack`, each card's value was also its turn. Here they differ: count by the turn.",
    ],
)
def stack_for(order: Row) -> Row:
    deck: deque[int] = deque()
    for turn in range(len(order), 0, -1):
        deck.appendleft(order[turn - 1])
        for _ in range(turn):  # the turn sets the count, whichever card it reveals
            deck.appendleft(deck.pop())
    return list(deck)


@stack_for.mistake("Count the moves of each turn in the film. Does the performer make as many?")
def _counts_by_card(order: Row) -> Row:
    deck: deque[int] = deque()
    for card in reversed(order):
        deck.appendleft(card)
        deck.rotate(max(card, 0))
    return list(deck)


@exercise(
    inputs=orders(range(6)),
    larger=orders(LARGE),
    hints=[
        "Perform it with a copy of the deck. On each turn, you know which card must come next.",
        "The cards that go under are those above it. Count them as you move them.",
        "Then take that card out. The next turn starts from the deck as it now lies.",
    ],
)
def counts_for(deck: Row) -> Row:
    cards, counts = deque(deck), []
    for wanted in range(1, len(deck) + 1):
        above = cards.index(wanted)
        cards.rotate(-above)
        cards.popleft()
        counts.append(above)
    return counts


counts_for.mistake("Those are places in the deck as it began, but every turn changes the deck.")(
    lambda deck: [deck.index(card) for card in sorted(deck)]
)
counts_for.mistake("The cards above the wanted one go under. Here they stay on top.")(
    lambda deck: [sum(above > card for above in deck[: deck.index(card)]) for card in sorted(deck)]
)
counts_for.mistake("Each count is one too many. The card that is revealed doesn't go under.")(
    lambda deck: [count + 1 for count in counts_for(deck)]
)
