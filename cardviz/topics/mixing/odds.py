"""The exact law of the pile count.

By Gessel's identity, P(piles <= p) is k! times the t^k coefficient of the p x p Toeplitz
determinant with symbol e^(tz) * w(1/z). Here w(x) is (1 + x/a)^a after a = 2^m GSR riffles, and
its limit e^x for a random deck. Levinson's recursion gives every determinant in one pass.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb, factorial
from typing import Any

from cardviz.cards.deck import whole
from cardviz.topics.riffle.counting import SIMULATE

MAX_EXACT_CARDS = 64
MAX_EXACT_RIFFLES = 20


def pile_odds(k: int, riffles: int | None = None) -> dict[int, Fraction]:
    """The exact chance of each possible pile count, after GSR riffles of k sorted cards.

    With `riffles=None` the deck is perfectly random. Counts that can't occur are left out.

    >>> pile_odds(3)
    {1: Fraction(1, 6), 2: Fraction(2, 3), 3: Fraction(1, 6)}
    >>> pile_odds(3, riffles=1)
    {2: Fraction(1, 2), 3: Fraction(1, 2)}
    """
    advice = f"{SIMULATE} Then use cv.count_piles."
    k = whole("k", k, 1, MAX_EXACT_CARDS, advice)
    if riffles is not None:
        riffles = whole("riffles", riffles, 0, MAX_EXACT_RIFFLES, advice)
    at_most = _at_most(k, riffles)
    return {
        piles: Fraction(at_most[piles] - at_most[piles - 1], at_most[k])
        for piles in range(1, k + 1)
        if at_most[piles] != at_most[piles - 1]
    }


@lru_cache(maxsize=256)
def _at_most(k: int, riffles: int | None) -> tuple[int, ...]:
    """Entry p counts the equally likely histories that end with at most p piles."""
    from flint import fmpz

    total = factorial(k) if riffles is None else 2 ** (riffles * k)
    # Every count is a whole number up to the total, so its remainders by a few primes settle it,
    # and those fit a machine word where fractions would swell.
    primes = (n for n in range(2**60 - 1, 0, -2) if fmpz(n).is_prime())
    counts, modulus = [0] * (k + 1), 1
    while modulus <= total:
        prime = next(primes)
        step = pow(modulus, -1, prime)
        remainders = _at_most_modulo(k, riffles, prime)
        counts = [c + modulus * ((r - c) * step % prime) for c, r in zip(counts, remainders)]
        modulus *= prime
    return tuple(counts)


def _at_most_modulo(k: int, riffles: int | None, modulus: int) -> list[int]:
    from flint import nmod_poly

    def series(coefficients: list[int]) -> Any:
        return nmod_poly([c % modulus for c in coefficients], modulus)

    zero, one = series([]), series([1])
    terms = k + 1
    inverse_factorial = [pow(factorial(i), -1, modulus) for i in range(2 * terms)]
    if riffles is None:
        weight, scale = inverse_factorial, factorial(k) ** 2
    else:
        weight, scale = [comb(2**riffles, i) for i in range(2 * terms)], factorial(k)

    def entry(j: int) -> Any:
        return series([weight[n - j] * inverse_factorial[n] if n >= j else 0 for n in range(terms)])

    def times(a: Any, b: Any) -> Any:
        return (a * b).truncate(terms)

    def dot(row: list[Any], column: list[Any]) -> Any:
        return sum((a * b for a, b in zip(row, column)), zero).truncate(terms)

    below = [entry(j) for j in range(1, terms)]
    above = [entry(-j) for j in range(1, terms)]
    forward, backward = [one], [one]
    pivot = determinant = entry(0)
    counts = [0, int(determinant[k]) * scale % modulus]
    for _ in range(1, k):
        inverse = pivot.inverse_series_trunc(terms)
        down = times(dot(forward[::-1], below), inverse)
        up = times(dot(backward, above), inverse)
        pairs = list(zip([*forward, zero], [zero, *backward]))
        forward = [f - times(down, b) for f, b in pairs]
        backward = [b - times(up, f) for f, b in pairs]
        pivot = times(pivot, one - times(down, up))
        determinant = times(determinant, pivot)
        counts.append(int(determinant[k]) * scale % modulus)
    return counts
