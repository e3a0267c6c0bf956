"""The `plot_*` functions. Each draws on `ax`, or on a new figure, and returns the Axes."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from math import comb, factorial, log2, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from cardviz.cards.deck import Deck, whole
from cardviz.topics.mixing import spread as mixing
from cardviz.topics.mixing.counts import parse_counts
from cardviz.topics.mixing.odds import pile_odds
from cardviz.topics.mixing.simulation import count_piles, sample_decks
from cardviz.topics.riffle import counting
from cardviz.topics.riffle.outcomes import nth_hands
from cardviz.topics.sorts import race
from cardviz.topics.sorts.players import TRACERS
from cardviz.tracing.step import plural
from cardviz.views.axes import BLUE, GREY, ORANGE, PALE, begin, lines, log_x, side_note


def plot_growth(k: int = 10, ax: Axes | None = None) -> Axes:
    """The ways to riffle 2..k cards once, against the number of orders, on a log scale."""
    sizes = range(2, whole("k", k, 2, 104, "Use cv.count_ways for the number alone.") + 1)
    alt = f"At k = {k} there are {counting.count_ways(k):,} ways and {factorial(k):,} orders."
    ax = begin(
        ax, "Ways to riffle once, against all orders", "cards, k", "how many (log scale)", alt
    )
    ways = [counting.count_ways(size) for size in sizes]
    lines(ax, sizes, {"k! orders": list(map(factorial, sizes)), "2ᵏ − 2 ways": ways}, log=True)
    ax.set_xlim(1.5, k + 0.5 + k / 50)
    return ax


def plot_lattice(n: int = 3, m: int = 2, which: int = 1, ax: Axes | None = None) -> Axes:
    """One interleaving of n and m cards as a path, and how many paths reach each point."""
    n, m = whole("n", n, 1, 8), whole("m", m, 1, 6)
    hands = nth_hands(n, m, whole("which", which, 1, comb(n + m, n)) - 1)
    title = f"Path {which:,} of {comb(n + m, n):,}: {' '.join(hands)}"
    alt = "Each point shows how many paths reach it: the sum of those to its left and below."
    ax = begin(ax, title, "cards taken from the left (L)", "cards taken from the right (R)", alt)
    ax.hlines(range(m + 1), 0, n, PALE)
    ax.vlines(range(n + 1), 0, m, PALE)
    xs, ys = ([0, *accumulate(int(hand == side) for hand in hands)] for side in "LR")
    ax.plot(xs, ys, color=ORANGE, linewidth=6)
    points = [(x, y) for x in range(n + 1) for y in range(m + 1)]
    ax.plot(*zip(*points), "o", color="white", markersize=27 if n + m > 10 else 22)
    for x, y in points:
        ax.text(x, y, str(comb(x + y, x)), ha="center", va="center", fontsize=13, color=BLUE)
    ax.set(xticks=range(n + 1), yticks=range(m + 1), xlim=(-0.4, n + 0.4), ylim=(-0.4, m + 0.4))
    return ax


def plot_reach(k: int = 8, rounds: int = 2, ax: Axes | None = None) -> Axes:
    """The orders of k cards by rising sequences, with those that `rounds` riffles can reach."""
    counts = counting.orders_by_sequences(whole("k", k, 2, 104))
    limit = min(2 ** whole("rounds", rounds, 0, counting.MAX_RIFFLES), k)
    share = counting.count_orders(k, rounds) / factorial(k)
    title = f"What {plural(rounds, 'riffle')} of {k} cards can reach"
    ax = begin(ax, title, "rising sequences", "share of all orders", f"It is {share:.1%} of them.")
    shares = [count / factorial(k) for count in counts.values()]
    ax.vlines(
        list(counts), 0, shares, [BLUE] * limit + [PALE] * (k - limit), linewidth=min(40, 300 / k)
    )
    ax.axvline(limit + 0.5, color=GREY, linestyle="--")
    ax.set(xlim=(0.4, k + 0.9), ylim=(0, None))
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    side_note(ax, 0.95, f"within reach,\nleft of the dashes:\n{100 * share:.4g}%", BLUE)
    return ax


@cache
def _distances(k: int) -> list[float]:
    return [float(counting.distance_from_random(k, riffles)) for riffles in range(21)]


def plot_distance(k: int = 52, riffles: int = 7, ax: Axes | None = None) -> Axes:
    """Total variation distance from random after 0..20 GSR riffles, with `riffles` picked out."""
    distances = _distances(whole("k", k, 1))
    distance = distances[whole("riffles", riffles, 0, 20)]
    words = f"{distance:.3f} after {plural(riffles, 'riffle')}"
    title = f"How far {k} cards are from random (GSR)"
    ax = begin(ax, title, "riffles", "total variation distance", f"It is {words}.")
    ax.plot(range(21), distances, "o-", color=BLUE, markersize=4)
    ax.plot(riffles, distance, "D", color=ORANGE, markersize=10)
    ax.text(riffles + 0.5, distance + 0.04, words, color=ORANGE, fontsize=12)
    ax.set(ylim=(-0.03, 1.12), yticks=[0, 0.25, 0.5, 0.75, 1])
    return ax


def plot_positions(k: int = 52, riffles: int = 1, ax: Axes | None = None) -> Axes:
    """A heat map of where each card ends up after GSR riffles."""
    k, riffles = whole("k", k, 2, 104), whole("riffles", riffles, 0, counting.MAX_RIFFLES)
    odds = k * mixing.position_odds(k, riffles)
    title = f"Where each card is after {plural(riffles, 'GSR riffle')}"
    alt = f"The likeliest place is {odds.max():.2f} times as likely as in a random deck."
    ax = begin(ax, title, "where it ends (1 is the top)", "where it began", alt)
    extent = (0.5, k + 0.5, k + 0.5, 0.5)
    ax.imshow(odds, "Blues", vmin=0, vmax=3, extent=extent, aspect="auto", interpolation="none")
    ax.set_yticks(
        sorted({1, *range(10, k + 1, 10 if k < 60 else 20)} if k > 10 else range(1, k + 1))
    )
    # A key of our own, because a panel can't wipe a colorbar that sits in an inset.
    key = ax.inset_axes((1.03, 0, 0.035, 1), xticks=[])
    key.imshow(np.linspace(3, 0, 64)[:, None], "Blues", extent=(0, 1, 0, 3), aspect="auto")
    key.set_yticks(range(4), ["never", "as if random", "twice as likely", "3 times or more"])
    key.yaxis.tick_right()
    return ax


def plot_trick_moves(ax: Axes | None = None) -> Axes:
    """The work of stacking the trick, for 10 to 100,000 cards."""
    sizes = [10**power for power in range(1, 6)]
    alt = "With or without full laps, the moves grow as n squared; n log n grows far more slowly."
    ax = begin(ax, "The work of stacking n cards", "cards, n (log scale)", "moves (log scale)", alt)
    log_x(ax, sizes)
    series = {
        "every move": [n * (n + 1) / 2 for n in sizes],
        "skip full laps": [sum(card % (n - card + 1) for card in range(1, n + 1)) for n in sizes],
        "(n log₂ n)": [n * log2(n) for n in sizes],
    }
    lines(ax, sizes, series, log=True)
    return ax


def plot_race(
    kind: str = "random", measure: str = "comparisons", *, seed: int = 0, ax: Axes | None = None
) -> Axes:
    """Each sort's "comparisons" or "time" against n, on log-log axes, with its fitted slope."""
    series, slopes = {}, []
    for name, costs in race.costs(kind, measure, seed).items():
        slope = np.polyfit(np.log(race.SIZES), np.log(costs), 1)[0]
        series[f"{name} {slope:.2f}"] = costs
        if name in TRACERS:  # the built-in sort's counts change between Python releases
            slopes.append(f"{name} {costs[-1]:,} (slope {slope:.2f})")
    alt, unit = "Times differ from run to run.", "microseconds"
    if measure == "comparisons":
        alt, unit = f"At n = {race.SIZES[-1]}: {', '.join(slopes)}.", measure
        series["(log₂ n!)"] = [log2(factorial(n)) for n in race.SIZES]
    title = f"{measure.capitalize()} and fitted slopes: {kind} deck"
    ax = begin(ax, title, "cards, n (log scale)", f"{unit} (log scale)", alt)
    log_x(ax, race.SIZES)
    lines(ax, race.SIZES, series, log=True)
    return ax


@cache
def _looks_and_moves(kind: str, seed: int) -> dict[str, tuple[int, int]]:
    deck = race.make_deck(kind, 52, seed=seed)
    return {
        name: (looks, TRACERS[name](Deck(deck)).steps[-1].counters["moves"])
        for name, looks in race.looks_by_hand(deck).items()
    }


def plot_hand_cost(
    ratio: int = 5, kind: str = "random", *, seed: int = 0, ax: Axes | None = None
) -> Axes:
    """What sorting 52 cards costs a person, if moving a card costs as much as `ratio` looks."""
    ratio, work = whole("ratio", ratio), _looks_and_moves(kind, seed)
    totals = {name: looks + ratio * moves for name, (looks, moves) in work.items()}
    alt = ", ".join(f"{n} {looks} looks and {moves} moves" for n, (looks, moves) in work.items())
    title = f"52 cards by hand, if a move costs {plural(ratio, 'look')}"
    ax = begin(ax, title, "total cost, in looks", "", f"{alt}.")
    looks = [looks for looks, _ in work.values()]
    ax.barh(range(5), looks, color=BLUE)
    ax.barh(
        range(5),
        [ratio * m for _, m in work.values()],
        left=looks,
        color=ORANGE,
        hatch="//",
        edgecolor="white",
    )
    for row, total in enumerate(totals.values()):
        best = total == min(totals.values())
        ax.text(
            total,
            row,
            f"\N{NO-BREAK SPACE}{total:,}{' cheapest' * best}",
            va="center",
            fontweight=400 + 300 * best,
        )
    ax.set_yticks(range(5), list(work), fontsize=9.5)
    ax.set(xlim=(0, 1.12 * max(totals.values())), ylim=(4.6, -0.6))
    side_note(ax, 0.95, "looking (plain)", BLUE)
    side_note(ax, 0.87, "moving (hatched)", ORANGE)
    return ax


def plot_piles(
    k: int = 52,
    riffles: int | None = None,
    counts: Iterable[int] | str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The exact law of the pile count, with observed `counts` (numbers, or pasted text) over it."""
    law = {piles: float(chance) for piles, chance in pile_odds(k, riffles).items()}
    mean = sum(piles * chance for piles, chance in law.items())
    model = (
        "a perfectly random deck" if riffles is None else f"after {plural(riffles, 'GSR riffle')}"
    )
    ax = begin(ax, f"Piles from {k} cards: {model}", "piles", "chance", f"The mean is {mean:.3f}.")
    ax.bar(shown := [p for p in law if law[p] > 1e-4], [law[p] for p in shown], color=BLUE)
    side_note(ax, 0.95, f"bars: exact law\nmean {mean:.3f}", BLUE)
    if counts is not None:
        typed = parse_counts(counts, cards=k) if isinstance(counts, str) else counts
        seen = {whole("A pile count", p, 1, k): n for p, n in Counter(typed).items()}
        if total := sum(seen.values()):
            shares = [n / total for n in seen.values()]
            ax.plot(list(seen), shares, "D", color=ORANGE, markeredgecolor="white", markersize=9)
            average = sum(p * n for p, n in seen.items()) / total
            side_note(ax, 0.75, f"◆ {plural(total, 'deck')}\nmean {average:.3f}", ORANGE)
            shown += seen
    if riffles is not None:
        fair = {p: float(chance) for p, chance in pile_odds(k).items() if chance > 1e-4}
        ax.plot(list(fair), list(fair.values()), "--", color="black", drawstyle="steps-mid")
        side_note(ax, 0.55, "dashes: a\nrandom deck", "black")
        shown += fair
    ax.set_xlim(min(shown) - 1, max(shown) + 1)
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    return ax


def plot_pile_growth(*, seed: int = 0, ax: Axes | None = None) -> Axes:
    """The mean pile count of simulated random decks, against 2√n and its correction."""
    sizes = [13, 26, 52, 104, 208, 312, 416]
    means = [count_piles(sample_decks(n, 1000, seed=seed)).mean() for n in sizes]
    alt = "The simulated mean lies below 2√n, and just above the corrected curve."
    ax = begin(ax, "Mean piles of a perfectly random deck", "cards, n", "piles", alt)
    series = {
        "simulated": means,
        "2√n corrected": [2 * sqrt(n) - 1.7711 * n ** (1 / 6) for n in sizes],
        "(2√n)": [2 * sqrt(n) for n in sizes],
    }
    lines(ax, sizes, series)
    return ax


def plot_detectors(k: int = 52, ax: Axes | None = None) -> Axes:
    """How well each measure tells 3..9 GSR riffles from a random deck."""
    riffles, fair = range(3, 10), pile_odds(k)
    series = {
        "rising sequences": [float(counting.distance_from_random(k, m)) for m in riffles],
        "inversions": [mixing.inversion_distance(k, m) for m in riffles],
        "piles": [
            float(sum(c - fair[p] for p, c in pile_odds(k, m).items() if c > fair[p]))
            for m in riffles
        ],
    }
    alt = ", ".join(f"{name} {values[riffles.index(7)]:.3f}" for name, values in series.items())
    title = f"Three ways to detect too few GSR riffles of {k} cards"
    ax = begin(ax, title, "riffles", "distance from a random deck's law", f"After 7: {alt}.")
    lines(ax, riffles, series)
    return ax
