"""What one deck says about how it was shuffled, and what it can't."""

from bisect import bisect, insort
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from cardviz.cards.deck import Card, Cards, factory_deck, whole
from cardviz.cards.parse import as_deck, places
from cardviz.topics.mixing import odds
from cardviz.topics.patience.plain import deal_piles
from cardviz.topics.riffle import counting
from cardviz.topics.riffle.plain import rising_sequences

MAX_CARDS = 208
_SIMULATED_DECKS = 20_000
_RIFFLES_SHOWN = 12


@dataclass(frozen=True, repr=False)
class Report:
    """One deck's measures against its starting order. Printing it explains them.

    `likelihoods[m]` is the chance of this exact order after m GSR riffles, divided by its chance
    in a perfectly random deck.
    """

    piles: int
    rising_sequences: int
    inversions: int
    likelihoods: Mapping[int, Fraction]
    _text: str

    def __repr__(self) -> str:
        return self._text


def deck_report(deck: Cards, start: Cards = "sorted") -> Report:
    """Measure how shuffled a deck is. It began in the order "sorted", "factory", or your own.

    >>> report = deck_report("4 2 5 3")
    >>> report.piles, report.rising_sequences, report.inversions, report.likelihoods[1]
    (2, 2, 3, Fraction(3, 2))
    """
    cards = as_deck(deck, ordered=True)
    k = whole("The number of cards in a report", len(cards), 1, MAX_CARDS)
    named = start.strip().lower() if isinstance(start, str) else ""
    if named == "factory" and not all(isinstance(card, Card) and card.suit for card in cards):
        raise ValueError("Factory order needs a full pack with suits, such as AS TH 7D ...")
    order = places(cards, {"sorted": None, "factory": factory_deck()}.get(named, start))

    piles, sequences = len(deal_piles(order)), len(rising_sequences(order))
    inversions = 0
    seen: list[int] = []
    for card in order:
        inversions += len(seen) - bisect(seen, card)
        insort(seen, card)
    likelihoods = {
        m: Fraction(counting.gsr_ways(k, sequences, m) * factorial(k), 2 ** (m * k))
        for m in range(_RIFFLES_SHOWN + 1)
    }

    origin = f"{named} order" if named in ("sorted", "factory") else "your starting order"
    simulated = (
        f" (piles: {_SIMULATED_DECKS:,} simulated decks)" if k > odds.MAX_EXACT_CARDS else ""
    )
    lines = [
        f"{k} card{'s' * (k > 1)}, each numbered by its place in {origin}.",
        "",
        f"{'':18}this deck   beside a perfectly random deck{simulated}",
        _measure("Piles", piles, _pile_law(k)),
        _measure("Rising sequences", sequences, counting.orders_by_sequences(k)),
        _measure("Inversions", inversions, dict(enumerate(counting.orders_by_inversions(k)))),
        "",
        "How likely this exact order is after GSR riffles, where a random deck is 1:",
        *_likelihood_lines(likelihoods),
        "",
        "One deck can't prove that a shuffle is fair: a fair shuffle can give any order, and",
        "a stacked deck can pass every test here. At most, it can give a poor shuffle away.",
    ]
    return Report(piles, sequences, inversions, likelihoods, "\n".join(lines))


def _pile_law(k: int) -> Mapping[int, Fraction | int]:
    if k <= odds.MAX_EXACT_CARDS:
        return odds.pile_odds(k)
    import numpy as np

    from cardviz.topics.mixing.simulation import count_piles, sample_decks

    return dict(
        enumerate(np.bincount(count_piles(sample_decks(k, _SIMULATED_DECKS, seed=0))).tolist())
    )


def _measure(name: str, value: int, law: Mapping[int, Fraction | int]) -> str:
    total = sum(law.values())
    mean = sum(x * weight for x, weight in law.items()) / total
    low = value <= mean
    tail = sum(w for x, w in law.items() if (x <= value if low else x >= value)) / total
    share = f"{float(tail):.1%}" if tail >= 0.001 else "under 0.1%"
    verdict = "ordinary" if tail >= 0.025 else "unusual" if tail >= 0.001 else "very unusual"
    side = "fewer" if low else "more"
    return f"{name:18}{value:>9,}   {verdict}: mean {float(mean):,.1f}; {share} have this or {side}"


def _likelihood_lines(likelihoods: Mapping[int, Fraction]) -> list[str]:
    from decimal import Decimal  # a float overflows from 171 cards

    best = max(likelihoods.values())
    lines = []
    for riffles, ratio in likelihoods.items():
        size = f"{Decimal(ratio.numerator) / ratio.denominator:.3g}" if ratio else "impossible"
        bar = "#" * round(24 * ratio / best)
        lines.append(f"  {riffles:>2} riffle{' ' if riffles == 1 else 's'} {size:>11}  {bar}")
    return [line.rstrip() for line in lines]
