import dataclasses
from collections import Counter

import pytest

import cardviz as cv
from cardviz.topics.sorts.plain import SORTS
from cardviz.tracing.story import Story


@pytest.mark.parametrize("name", SORTS)
@pytest.mark.parametrize("kind", ["random", "sorted", "many ties"])
def test_a_sort_keeps_every_card_in_view_and_counts_fairly(name, kind):
    deck = cv.make_deck(kind, 23)
    player = cv.show_sort(deck, name)
    assert player.result == sorted(deck) and type(player.result[0]) is int
    for step in player.steps:
        assert Counter(card for pile in step.piles.values() for card in pile) == Counter(deck)
    assert player.steps[-1].counters["comparisons"] == cv.count_comparisons(SORTS[name], deck)


def test_the_lit_line_is_the_one_that_moved_the_card():
    player = cv.show_trick(5)
    lit = Counter(player.listing[step.line - 1].strip() for step in player.steps[1:])
    assert lit == {"deck.appendleft(card)": 5, "deck.appendleft(deck.pop())": 15}
    turns = {step.counters.get("card"): str(step.piles["Deck"]) for step in player.steps[1:]}
    assert list(turns.values()) == ["5", "4 5", "3 4 5", "4 5 2 3", "3 1 4 5 2"]


def test_the_tree_grows_to_one_leaf_for_each_interleaving():
    player = cv.show_recursion("23", "456")
    sizes = [len(step.tree) for step in player.steps]
    assert sizes == sorted(sizes)
    cards = {node.path: node.card for node in player.steps[-1].tree}
    spelt = [tuple(cards[path[: i + 1]] for i in range(5)) for path in cards if len(path) == 5]
    assert spelt == player.result == list(cv.interleavings("23", "456"))


def test_the_heap_is_a_heap_of_the_top_cards():
    steps = [s for s in cv.show_patience(cv.new_deck(seed=1)).steps if s.tree and not s.moved]
    assert len(steps) == 52
    for step in steps:
        cards = {node.path: node.card for node in step.tree}
        tops = [pile[-1] for name, pile in step.piles.items() if pile and name != "Sorted"]
        assert sorted(cards.values()) == sorted(tops)
        assert all(cards[path[:-1]] <= card for path, card in cards.items())


@pytest.mark.parametrize("n", [5, 13, 30])
def test_the_trick_questions_are_answered_by_the_end_of_the_turn(n):
    steps = cv.show_trick(n).steps[1:]
    top_after = {step.counters["card"]: step.piles["Deck"][0] for step in steps}
    asked = [step for step in steps if step.question]
    assert len(asked) == min(n, 13) - 1
    assert all(step.question.answer == str(top_after[step.counters["card"]]) for step in asked)


def test_other_questions_are_answered_by_their_own_step():
    players = cv.show_patience(cv.make_deck("random", 15)), cv.show_recursion("23", "45")
    asked = [step for player in players for step in player.steps if step.question]
    assert len(asked) > 30
    for step in asked:
        prompt, choices, answer, _ = step.question
        assert answer in choices
        if prompt.startswith("Where"):
            name = next(name for name, pile in step.piles.items() if step.moved[0] in pile)
            assert answer == (name if len(step.piles[name]) > 1 else "A new pile")
        else:
            assert answer == str(step.moved[0])


def test_only_one_offered_order_is_a_riffle_of_that_cut():
    asked = [step for step in cv.show_riffle("23456").steps if step.question]
    assert len(asked) == 30
    for step in asked:
        possible = set(cv.interleavings(step.piles["Left packet"], step.piles["Right packet"]))
        assert [c for c in step.question.choices if cv.parse_deck(c) in possible] == [
            step.question.answer
        ]


def test_steps_are_frozen():
    step = cv.show_trick(2).steps[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        step.narration = ""
    with pytest.raises(TypeError):
        step.piles["Deck"] = ()


def test_a_narrator_for_a_line_that_has_gone_is_an_error():
    with pytest.raises(LookupError, match="0 lines"):
        Story("", SORTS["insertion"]).after("no such line")(print)


@pytest.mark.parametrize(
    "draw, says",
    [
        (lambda: cv.show_patience(range(10**12)), "104.*cv.patience_sort"),
        (lambda: cv.show_trick(105), "104.*cv.arrange_trick"),
        (lambda: cv.show_trick(3, lambda turn: 10**9), "20,000 moves"),
        (lambda: cv.show_recursion("2345", "6789"), "35.*show_interleaving"),
        (lambda: cv.watch(sorted, list(range(105))), "104"),
    ],
)
def test_too_big_to_draw(draw, says):
    with pytest.raises(ValueError, match=says):
        draw()
