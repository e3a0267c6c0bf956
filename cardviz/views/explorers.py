"""The `explore_*` panels, in the order that the lessons meet them."""

from functools import partial
from math import comb, factorial
from typing import Any

import cardviz.views.panel as ui
from cardviz import api
from cardviz.cards.deck import RANK_NAMES, Cards, Deck, new_deck, ranks, spaced
from cardviz.cards.parse import as_deck, parse_deck
from cardviz.topics.mixing.counts import parse_counts
from cardviz.topics.mixing.report import deck_report
from cardviz.topics.riffle import counting
from cardviz.topics.riffle.homework import compare_shuffles
from cardviz.topics.sorts import race
from cardviz.topics.sorts.players import TRACERS
from cardviz.topics.trick.plain import Rule
from cardviz.tracing.step import drawable, plural, say
from cardviz.views import charts, shows
from cardviz.views.panel import Panel, View

_SLIDER_STOPS = 1000
RULES: dict[str, Rule] = {
    "one more each turn": lambda turn: turn,
    "under, down": lambda turn: 1,
    "down, under": lambda turn: int(turn > 1),
    "Josephus: every third": lambda turn: 2,
    "spell the rank": lambda turn: len(RANK_NAMES[(turn - 1) % 13]),
}


def _as_text(deck: Cards) -> str:
    return deck if isinstance(deck, str) else str(as_deck(deck))


def explore_riffle(k: int = 7) -> Panel:
    """Pick a deck size, a cut and an interleaving, and watch that riffle."""
    size, cut, which = (
        ui.slider("cards", k, 2, 52),
        ui.slider("cut", k // 2, 1, 51),
        ui.slider("interleaving", 1, 1, 2),
    )

    def follow() -> None:
        cut.max = size.value - 1
        which.max = min(comb(size.value, cut.value), _SLIDER_STOPS)

    def draw(size: int, cut: int, which: int) -> View:
        deck, ways = ranks(size) if size <= 13 else new_deck(size), comb(size, cut)
        note = (
            f"This cut interleaves in {ways:,} ways, and all cuts in {counting.count_ways(size):,}."
        )
        if ways > _SLIDER_STOPS:
            which = 1 + (which - 1) * (ways - 1) // (_SLIDER_STOPS - 1)
            note += (
                f" That is too many to list, so the slider visits {_SLIDER_STOPS:,}, evenly spaced."
            )
        return View(note, shows.show_interleaving(deck[:cut], deck[cut:], which).at(-1))

    follow()
    which.value = which.max // 2
    return Panel(draw, follow, size=size, cut=cut, which=which)


def explore_homework(text: str = "A 2 3\n2 A 3\n2 3 A\n3 A 2\nA 3 2\n3 2 A", k: int = 3) -> Panel:
    """Paste a program's list of riffles, and see how it differs from the right one."""
    return Panel(
        lambda k, rounds, text: View("", str(compare_shuffles(text, k, rounds))),
        slow=True,
        k=ui.slider("cards", k, 1, 13),
        rounds=ui.slider("rounds", 1, 1, 7),
        text=ui.typed("output", text, rows=7),
    )


def explore_lattice(n: int = 3, m: int = 2) -> Panel:
    """Interleavings as paths through a grid."""
    left, right, which = (
        ui.slider("left", n, 1, 8),
        ui.slider("right", m, 1, 6),
        ui.slider("path", 2, 1, 2),
    )

    def follow() -> None:
        which.max = comb(left.value + right.value, left.value)

    def draw(n: int, m: int, which: int) -> View:
        return View("", partial(charts.plot_lattice, n, m, which))

    return Panel(draw, follow, n=left, m=right, which=which)


def explore_growth(k: int = 10) -> Panel:
    """2^k − 2 against k!, with the exact numbers."""

    def draw(k: int) -> View:
        note = f"2ᵏ − 2 = {counting.count_ways(k):,}\nk! = {factorial(k):,}"
        return View(note, partial(charts.plot_growth, k))

    return Panel(draw, k=ui.slider("cards, k", k, 2, 52))


def explore_order(order: Cards = "4253") -> Panel:
    """Type an order: see the riffle that makes it, or the reason that none can."""

    def draw(text: str) -> View:
        deck = drawable(text, "cv.rising_sequences")
        runs = api.rising_sequences(deck)
        note = f"{plural(len(runs), 'rising sequence')}: {' | '.join(say(*run) for run in runs)}. "
        if len(runs) > 2 or len(deck) == 1:
            why = "Two packets make at most two" if runs[1:] else "One card can't be divided"
            return View(f"{note}{why}, so no single riffle gives this order.")
        left = runs[0] if runs[1:] else deck[:1]
        # Count the interleavings listed before this one: those that go left where it goes right.
        which, lefts = 1, len(left)
        for index, card in enumerate(deck):
            if card in left:
                lefts -= 1
            elif lefts:
                which += comb(len(deck) - index - 1, lefts - 1)
        player = shows.show_interleaving(left, sorted(deck)[len(left) :], which)
        return View(f"{note}Cut below {say(left[-1])}, and one riffle makes it.", player.at(-1))

    return Panel(draw, text=ui.typed("order", _as_text(order)))


def explore_reach(k: int = 8, rounds: int = 2) -> Panel:
    """How many of the k! orders several riffles can reach."""

    def draw(k: int, rounds: int) -> View:
        note = f"reached: {counting.count_orders(k, rounds):,}\nall orders: {factorial(k):,}"
        return View(note, partial(charts.plot_reach, k, rounds))

    return Panel(draw, k=ui.slider("cards", k, 2, 52), rounds=ui.slider("riffles", rounds, 1, 7))


def explore_route(order: Cards = "8 7 6 5 4 3 2 A") -> Panel:
    """Type an order, and watch the fewest riffles that reach it."""
    return Panel(
        lambda text: View("", shows.show_route(text)), text=ui.typed("order", _as_text(order))
    )


def explore_distance(k: int = 52, riffles: int = 7) -> Panel:
    """The distance from random, by deck size and number of GSR riffles."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_distance, k, riffles)),
        slow=True,
        k=ui.slider("cards", k, 2, 520),
        riffles=ui.slider("riffles", riffles, 0, 20),
    )


def explore_positions(k: int = 52, riffles: int = 1) -> Panel:
    """Where each card ends up, fading as the GSR riffles go on."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_positions, k, riffles)),
        k=ui.slider("cards", k, 2, 104),
        riffles=ui.slider("riffles", riffles, 0, 12),
    )


def explore_trick(n: int = 5) -> Panel:
    """Stack the trick for any size and dealing rule, or perform it."""

    def draw(n: int, rule: Rule, forwards: bool) -> View:
        stack = api.arrange_trick(n, rule)
        player = (
            shows.show_performance(stack, rule) if forwards else shows.show_trick(n, rule).at(-1)
        )
        return View(f"The stack, top card first: {spaced(stack)}", player)

    film = ui.menu("show", {"stacking it": False, "performing it": True})
    return Panel(
        draw, n=ui.slider("cards, n", n, 1, 52), rule=ui.menu("rule", RULES), forwards=film
    )


def explore_stack(deck: Cards = "3 1 4 2 5") -> Panel:
    """Type a stack of your own, and see how far the trick gets."""
    return Panel(
        lambda text, rule: View("", shows.show_performance(text, rule).at(-1)),
        text=ui.typed("stack", _as_text(deck)),
        rule=ui.menu("rule", RULES),
    )


def explore_patience(size: int = 13, *, seed: int = 1) -> Panel:
    """Deal a shuffled deck of any size, or sort it. The player opens where the dealing ends."""
    return Panel(
        lambda size, show, seed: View("", show(new_deck(size, seed=seed)).at(size)),
        size=ui.slider("cards", size, 2, 52),
        seed=ui.slider("seed", seed, 0, max(99, seed)),
        show=ui.menu("show", {"dealing": shows.show_piles, "the whole sort": shows.show_patience}),
    )


def _reading_options() -> dict[str, Any]:
    return {
        "bottom_first": ui.tick("typed bottom card first"),
        "aces_high": ui.tick("aces high"),
        "suits": ui.menu("suits", {"♠ ♥ ♦ ♣": "SHDC", "♣ ♦ ♥ ♠": "CDHS", "♣ ♥ ♠ ♦": "CHSD"}),
    }


def explore_deal(deck: Cards = "3 2 2 4 2 3") -> Panel:
    """Type any deck, choose the rule for equal cards, and deal it."""

    def draw(text: str, stack_equal: bool, **options: Any) -> View:
        cards = parse_deck(text, **options)
        player = shows.show_piles(cards, stack_equal).at(-1)
        longest = api.longest_increasing(cards)
        note = f"{plural(len(player.result), 'pile')}. A longest strictly increasing subsequence"
        return View(f"{note} has {plural(len(longest), 'card')}: {say(*longest)}.", player)

    return Panel(
        draw,
        text=ui.typed("deck", _as_text(deck)),
        stack_equal=ui.menu("equal cards", {"don't stack": False, "stack": True}),
        **_reading_options(),
        packs=ui.menu("packs", [1, 2]),
    )


def explore_sorts(size: int = 12, *, seed: int = 1) -> Panel:
    """Any of the five sorts on any kind of deck."""

    def draw(name: str, kind: str, size: int, seed: int) -> View:
        return View("", shows.show_sort(race.make_deck(kind, size, seed=seed), name))

    return Panel(
        draw,
        name=ui.menu("sort", list(TRACERS)),
        kind=ui.menu("deck", race.KINDS),
        size=ui.slider("cards", size, 2, 52),
        seed=ui.slider("seed", seed, 0, max(99, seed)),
    )


def explore_race(*, seed: int = 0) -> Panel:
    """The sorts' comparisons or times, for each kind of deck."""
    return Panel(
        lambda kind, measure: View("", partial(charts.plot_race, kind, measure, seed=seed)),
        slow=True,
        kind=ui.menu("deck", race.KINDS),
        measure=ui.menu("measure", ["comparisons", "time"]),
    )


def explore_hand_cost(ratio: int = 5, *, seed: int = 0) -> Panel:
    """Which sort is cheapest for a person, as moving a card gets dearer than looking."""
    return Panel(
        lambda ratio, kind: View("", partial(charts.plot_hand_cost, ratio, kind, seed=seed)),
        ratio=ui.slider("looks per move", ratio, 0, 20),
        kind=ui.menu("deck", race.KINDS),
    )


def explore_pile_odds(k: int = 52, riffles: int = 4) -> Panel:
    """The exact law of the pile count after GSR riffles, beside a random deck's."""
    return Panel(
        lambda k, riffles: View("", partial(charts.plot_piles, k, riffles)),
        slow=True,
        k=ui.slider("cards", k, 2, 52),
        riffles=ui.slider("riffles", riffles, 0, 12),
    )


def explore_report(deck: Cards | None = None) -> Panel:
    """Type in a real deck, and read how shuffled it is."""

    def draw(text: str, start: str, own: str, bottom_first: bool, **options: Any) -> View:
        cards = parse_deck(text, bottom_first=bottom_first, full=start == "factory", **options)
        if start == "my own":
            try:
                began: Deck | str = parse_deck(own, bottom_first=bottom_first, **options)
            except ValueError as error:
                raise ValueError(f"In your own starting order: {error}") from None
        else:
            began = start
        unused = bool(own.strip()) and start != "my own"
        note = 'To use your own order, choose it under "it began in".' * unused
        return View(note, str(deck_report(cards, began)))

    return Panel(
        draw,
        slow=True,
        text=ui.typed("deck", _as_text(new_deck(seed=1) if deck is None else deck), rows=3),
        start=ui.menu(
            "it began in", {f"{name} order": name for name in ("sorted", "factory", "my own")}
        ),
        **_reading_options(),
        own=ui.typed("my own order", "", rows=2),
    )


def explore_class(counts: str = "12 11 10 13 11 12 14 11 12 10") -> Panel:
    """Paste a class's pile counts from a spreadsheet, over the exact law for 52 cards."""
    # Not None, which a menu takes for no choice at all.
    models = {"a perfectly random deck": 0} | {plural(m, "GSR riffle"): m for m in range(1, 11)}

    def draw(text: str, riffles: int) -> View:
        return View("", partial(charts.plot_piles, 52, riffles or None, parse_counts(text)))

    return Panel(
        draw,
        slow=True,
        text=ui.typed("pile counts", counts, rows=4),
        riffles=ui.menu("model", models),
    )
