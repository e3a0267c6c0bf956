"""Printable sheets and their keys. Every answer is computed from the run that sets its question."""

import random
from collections.abc import Callable, Iterable, Iterator
from html import escape
from math import comb, factorial
from typing import NamedTuple

import cardviz as cv
from cardviz.cards.deck import Cards, Deck, new_deck, spaced
from cardviz.cards.words import plural
from cardviz.classroom.pages import document
from cardviz.topics.mixing.odds import pile_odds
from cardviz.topics.mixing.report import deck_report
from cardviz.topics.riffle import counting
from cardviz.tracing.step import Step
from cardviz.views import shapes, stills
from cardviz.views.shapes import PAPER


class Problem(NamedTuple):
    question: str
    given: Step | None
    answer: str | Step
    space_mm: int = 16


def _row(cards: Cards) -> Step:
    return Step("", {"Deck": Deck(cards)})


def _shuffled(rng: random.Random, size: int, sequences: range | None = None) -> list[int]:
    while True:
        deck = rng.sample(range(1, size + 1), size)
        if len(cv.rising_sequences(deck)) in (sequences or range(3, size)):
            return deck


def _listed(orders: Iterable[Cards]) -> str:
    return " ".join(f"({spaced(order)})" for order in orders)


def _next_frame(steps: tuple[Step, ...], index: int, ahead: int, question: str) -> Problem:
    return Problem(question, steps[index], steps[index + ahead], 26)


def _riffle(rng: random.Random) -> Iterator[Problem]:
    deck = rng.sample(range(2, 10), 5)
    cuts = " ".join(f"({spaced(left)} | {spaced(right)})" for left, right in cv.divisions(deck))
    yield Problem("List every division of this deck.", _row(deck), cuts)
    steps = cv.show_recursion(deck[:2], deck[2:4]).steps
    packets = Step("", {name: pile for name, pile in steps[0].piles.items() if pile})
    orders = _listed(cv.interleavings(deck[:2], deck[2:4]))
    yield Problem("List every interleaving of these packets.", packets, orders)
    steps = cv.show_interleaving(deck[:3], deck[3:], rng.randint(2, 9)).steps
    sides = ["left" if step.moved[0] in deck[:3] else "right" for step in steps[2:4]]
    words = (
        f"The next card comes from the {sides[0]}, then one from the {sides[1]}. Draw the result."
    )
    yield _next_frame(steps, 1, 2, words)
    impossible = _shuffled(rng, 4)
    words = f"Explain why one riffle of 1 2 3 4 can't give {spaced(impossible)}."
    runs = _listed(cv.rising_sequences(impossible))
    yield Problem(words, None, f"The cards still in order are {runs}: more than two packets.")


def _counting(rng: random.Random) -> Iterator[Problem]:
    n, m, k = rng.randint(3, 5), rng.randint(2, 4), rng.randint(5, 8)
    words = f"In how many ways can packets of {n} and {m} cards interleave?"
    yield Problem(words, None, f"{n + m}! / ({n}! × {m}!) = {comb(n + m, n)}")
    words = f"For one riffle of {k} cards, count the ways, the different orders, and all orders."
    counts = counting.count_ways(k), counting.count_orders(k), factorial(k)
    yield Problem(words, None, "{:,} ways, {:,} different orders, {:,} in all".format(*counts))
    for sequences in rng.sample([2, 3, 4], 3):
        deck = _shuffled(rng, 7, range(sequences, sequences + 1))
        verdict = "Yes" if sequences == 2 else "No"
        words = "List the rising sequences. Can one riffle of a sorted deck give this order?"
        yield Problem(words, _row(deck), f"{_listed(cv.rising_sequences(deck))}. {verdict}.")


def _again(rng: random.Random) -> Iterator[Problem]:
    deck = _shuffled(rng, 8, range(3, 5))
    runs, route = cv.rising_sequences(deck), cv.fewest_riffles(deck)
    words = "List the rising sequences. What is the fewest riffles that give this from sorted?"
    yield Problem(words, _row(deck), f"{_listed(runs)}: {plural(len(route), 'riffle')}")
    words = "Find such a route: write the deck after each riffle."
    yield Problem(words, None, f"For example: {_listed(route)}", 22)
    steps = cv.show_faro(_shuffled(rng, 8), 1).steps
    yield Problem(
        "Draw this deck after one out-faro.",
        _row(steps[0].piles["Deck"]),
        _row(steps[2].piles["Deck"]),
        22,
    )
    k = rng.randint(3, 7)
    words = f"What is the chance that one riffle leaves {k} cards unchanged, (a) if the listed "
    words += "outcomes are equally likely, and (b) under GSR?"
    listed = f"{counting.count_occurrences(range(k))}/{counting.count_ways(k)}"
    yield Problem(words, None, f"(a) {listed}  (b) {counting.order_chance(range(k))}")


def _trick(rng: random.Random) -> Iterator[Problem]:
    deck = _shuffled(rng, 5)
    words = "Perform the trick (1 under, reveal, 2 under, reveal, ...). In what order do they come?"
    yield Problem(words, _row(deck), spaced(cv.perform_trick(deck)))
    steps = cv.show_trick(n := rng.randint(6, 8)).steps
    card = rng.randint(2, 3)
    index = max(i for i, step in enumerate(steps) if step.counters.get("card") == card + 1)
    words = f"The stack for {n} cards is built backwards. Place the {card}, move, and redraw it."
    yield _next_frame(steps, index, card + 1, words)
    n, under = rng.randint(5, 7), rng.randint(1, 3)
    words = f"Stack {n} cards for a new rule: {under} under before every reveal."
    yield Problem(words, None, spaced(cv.arrange_trick(n, lambda _: under)), 26)
    n = rng.randrange(20, 100, 10)
    words = f"How many cards go under, in all, in the usual trick with {n} cards?"
    yield Problem(words, None, f"{n} × {n + 1} / 2 = {n * (n + 1) // 2:,}", 10)


def _piles(step: Step) -> Step:
    return Step("", {name: pile for name, pile in step.piles.items() if name.startswith("Pile")})


def _patience(rng: random.Random) -> Iterator[Problem]:
    deck = _shuffled(rng, 10)
    dealt = cv.show_piles(deck).steps[-1]
    yield Problem("Deal this deck into piles.", _row(deck), _piles(dealt), 36)
    longest = cv.longest_increasing(deck)
    words = "Find a longest increasing subsequence of that deck. How do you know none is longer?"
    answer = f"For example {spaced(longest)}. It can take only one card from each of the "
    yield Problem(words, None, f"{answer}{len(longest)} piles.")
    steps = cv.show_piles(_shuffled(rng, 9)).steps
    yield _next_frame(steps, 5, 2, "Draw the piles after two more cards are dealt.")._replace(
        space_mm=36
    )


def _race(rng: random.Random) -> Iterator[Problem]:
    deck = _shuffled(rng, 8)
    runs = {
        name: cv.show_sort(deck, name).steps for name in ("insertion", "selection", "mergesort")
    }
    words = "Insertion sort is under way. Draw the sorted row after two more cards."
    yield _next_frame(runs["insertion"], 3, 2, words)._replace(space_mm=18)
    totals = ", ".join(
        f"{name} {steps[-1].counters['comparisons']}" for name, steps in runs.items()
    )
    words = "Count the comparisons that insertion sort, selection sort and mergesort make on this."
    yield Problem(words, _row(deck), totals, 40)
    n = rng.randint(4, 7)
    least = (factorial(n) - 1).bit_length()
    words = (
        f"Show that every sort by comparisons needs at least {least} for some deck of {n} cards."
    )
    answer = (
        f"There are {factorial(n):,} orders, and {least - 1} yes-or-no answers tell apart only "
    )
    yield Problem(words, None, f"{answer}{2 ** (least - 1):,}.", 22)


def _shuffledness(rng: random.Random) -> Iterator[Problem]:
    deck = _shuffled(rng, 9)
    report = deck_report(deck)
    answer = f"{report.piles} piles, {report.rising_sequences} rising sequences, "
    words = "This deck began sorted. Count its piles, rising sequences and inversions."
    yield Problem(words, _row(deck), f"{answer}{report.inversions} inversions", 40)
    fewest = len(cv.fewest_riffles(deck))
    words = "Which numbers of riffles does that deck rule out? Does it prove a fair shuffle?"
    yield Problem(
        words, None, f"Fewer than {fewest}. No: a stacked deck could be in the same order."
    )
    law = ", ".join(f"{plural(piles, 'pile')}: {chance}" for piles, chance in pile_odds(3).items())
    words = "Deal all six orders of 1 2 3. What is the law of the pile count for a random deck?"
    yield Problem(words, None, law, 30)
    piles = rng.randint(14, 16)
    tail = float(sum(chance for count, chance in pile_odds(52).items() if count >= piles))
    size = rng.randrange(100, 301, 50)
    words = f"{tail:.1%} of random packs make {piles} or more piles. In a class of {size} fair "
    words += "shufflers, about how many will? Should they shuffle again?"
    yield Problem(words, None, f"About {round(tail * size)}. No: fair shuffles do that too.")


SHEETS: dict[str, Callable[[random.Random], Iterator[Problem]]] = {
    "01_riffle_shuffle": _riffle,
    "02_counting_shuffles": _counting,
    "03_shuffling_again": _again,
    "04_card_trick": _trick,
    "05_patience_sort": _patience,
    "06_sorting_race": _race,
    "07_is_it_shuffled": _shuffledness,
}


def problems(lesson: str, seed: int) -> list[Problem]:
    return list(SHEETS[lesson](random.Random(f"{lesson} {seed}")))


def _drawn(step: Step) -> str:
    return stills.picture(Step("", step.piles), PAPER, width=1040)


def sheet(lesson: str, title: str, seed: int, *, key: bool) -> str:
    items = []
    for question, given, answer, space_mm in problems(lesson, seed):
        below = f'<div class="space" style="height:{space_mm}mm"></div>'
        if key:
            shown = _drawn(answer) if isinstance(answer, Step) else escape(answer)
            below = f'<div class="answer">{shown}</div>'
        items.append(f"<li><p>{escape(question)}</p>{_drawn(given) if given else ''}{below}</li>")
    who = "Answer key" if key else f"Name: {'_' * 36}"
    header = (
        f"<header><h1>{escape(title)}</h1><p><b>{who}</b><span>Sheet {seed}</span></p></header>"
    )
    name = f"{title}: {'answer key' if key else 'worksheet'}"
    return document(name, f"{header}<main><ol>{''.join(items)}</ol></main>", "paper.css")


def cut_out_cards() -> str:
    faces = (
        shapes.svg((s for s in shapes.card(str(card)) if s.when in ("", "open")), PAPER)
        for card in new_deck()
    )
    cards = "".join(
        f'<svg viewBox="-1 -1 58 80" role="img" aria-label="{card.name}" font-weight="bold" '
        f'font-family="{shapes.FONT}">{face}</svg>'
        for card, face in zip(new_deck(), faces)
    )
    suits = f'<svg width="0" height="0" aria-hidden="true">{shapes.SUIT_DEFS}</svg>'
    header = (
        "<header><h1>Cut-out cards</h1><p>In sorted order, from the ace of spades.</p></header>"
    )
    return document(
        "Cut-out cards", f'{header}<main class="cards">{cards}</main>{suits}', "paper.css"
    )
