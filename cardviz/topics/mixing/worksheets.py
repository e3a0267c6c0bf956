"""Problems on paper: measuring how shuffled a deck is."""

import random
from collections.abc import Iterator

import cardviz as cv
from cardviz.cards.words import plural
from cardviz.topics.mixing.odds import pile_odds
from cardviz.topics.mixing.report import deck_report
from cardviz.topics.problems import Problem, row, shuffled


def _shuffledness(rng: random.Random) -> Iterator[Problem]:
    deck = shuffled(rng, 9)
    report = deck_report(deck)
    answer = f"{report.piles} piles, {report.rising_sequences} rising sequences, "
    words = "This deck began sorted. Count its piles, rising sequences and inversions."
    yield Problem(words, row(deck), f"{answer}{report.inversions} inversions", 40)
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


SHEETS = {"07_is_it_shuffled": _shuffledness}
