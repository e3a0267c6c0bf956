"""Turn typed text into a deck, or say everything that is wrong with it."""

import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from typing import Any

from cardviz.cards.deck import RANKS, SUITS, Card, Cards, Deck, new_deck, spaced, whole
from cardviz.cards.notation import Token, tokens

MAX_FAULTS_LISTED = 200
_MAX_MISSING_NAMED = 4
_RANK_NUMBERS = {rank: number for number, rank in enumerate(RANKS, 1)} | {"10": 10}


class DeckError(ValueError):
    """Text that can't be read as a deck. The message lists its faults, one a line."""


def parse_deck(
    text: str,
    *,
    bottom_first: bool = False,
    aces_high: bool = False,
    suits: str = SUITS,
    packs: int = 1,
    full: bool = False,
) -> Deck:
    """Read a deck as a person would type it, top card first.

    `bottom_first` says it was typed the other way up. `aces_high` and `suits` (lowest first)
    set how the cards sort. `packs` allows that many of each card, and `full` requires them.

    >>> print(parse_deck("ace of spades, 10♥, d7"))
    AS TH 7D
    >>> parse_deck("234A"), parse_deck("[47, 0, 18]", bottom_first=True)
    (Deck('2 3 4 A'), Deck('18 0 47'))
    """
    return read_deck(
        text,
        "packs={}",
        bottom_first=bottom_first,
        aces_high=aces_high,
        suits=suits,
        packs=whole("packs", packs, 1, 1000),
        full=full,
    )


def read_deck(
    text: str,
    packs_control: str = "",
    *,
    bottom_first: bool = False,
    aces_high: bool = False,
    suits: str = SUITS,
    packs: int = 1,
    full: bool = False,
) -> Deck:
    """`parse_deck`, told how its reader can allow more packs, if at all: "--packs {}", say."""
    packs = whole("packs", packs, 1)
    if not isinstance(suits, str) or sorted(suits := suits.upper()) != sorted(SUITS):
        raise ValueError(f"suits must be S, H, D and C once each, such as 'CDHS', not {suits!r}.")
    try:
        found = tokens(text)
    except ValueError as error:
        raise DeckError(str(error)) from None
    if not found:
        raise DeckError("No cards were found. Type them top card first, such as: AS TH 7D")

    suited = any(token.suit and token.rank for token in found)
    numbered = not suited and not any(token.rank.isalpha() for token in found)
    cards: dict[int, Any] = {}
    faults, card_for = [], cache(Card)
    for position, token in enumerate(found, 1):
        if fault := _fault(token, position, suited, numbered):
            faults.append(fault)
        elif numbered:
            cards[position] = int(token.rank)
        else:
            cards[position] = card_for(_RANK_NUMBERS[token.rank], token.suit, aces_high, suits)
    if suited:
        faults += _repeats(cards, packs, packs_control)
        if (full or faults) and (missing := missing_from_pack(cards.values(), packs, full)):
            faults.append(missing)
    elif full:
        faults.append("A full pack is expected, so every card needs a suit, such as AS.")
    if faults:
        raise DeckError(list_faults(faults))
    return Deck(reversed(cards.values()) if bottom_first else cards.values())


def list_faults(faults: list[str], most: int = MAX_FAULTS_LISTED) -> str:
    if len(faults) > most:
        faults = [*faults[:most], f"... and {len(faults) - most:,} more."]
    return "\n".join(faults)


def _fault(token: Token, position: int, suited: bool, numbered: bool) -> str:
    where = f"{token.text[:30]!r} at position {position}"
    if "JOKER" in token.text.upper() or token.text[0] in "🃏🃟🂿":
        return f"The joker at position {position} has no place in the order: leave it out."
    if not token.rank and token.suit:
        return f"{where} is a suit with no rank."
    if not token.rank:
        if token.text.isdigit():
            return f"{where} could be one number or several cards: use spaces, or [brackets]."
        if "-" in token.text and token.text[0].isalnum():
            return f"{where} is not a card. Write each card out, with spaces between them."
        if position == 1 and len(token.text) > 2 and token.text[:3].isalpha():
            return f"{where} is not a card. If that line is a title, remove it."
        return f"{where} is not a card."
    if numbered:
        return ""
    if token.rank == "1":
        return f"{where} is ambiguous beside lettered cards: an ace is A, and a ten is T or 10."
    if token.rank not in _RANK_NUMBERS:
        return f"{where} is not a rank: beside lettered cards, use A, 2 to 10, J, Q or K."
    if suited and not token.suit:
        return f"Card {position} ({token.text!r}) has no suit, while the others do."
    return ""


def _repeats(cards: dict[int, Card], packs: int, packs_control: str) -> list[str]:
    positions = defaultdict(list)
    for position, card in cards.items():
        positions[card].append(str(position))
    advice = f" If there are several packs, say so: {packs_control}." if packs_control else ""
    return [
        f"The {card.name} is at positions {', '.join(at[:-1][:MAX_FAULTS_LISTED])} and {at[-1]}."
        + advice.format(len(at))
        for card, at in positions.items()
        if len(at) > packs
    ]


def missing_from_pack(cards: Cards, packs: int = 1, expected: bool = False) -> str:
    """A sentence on the missing cards, if a full pack is `expected` or nearly all there."""
    held = Counter(cards)
    missing = [card for card in new_deck() if held[card] < packs]
    if 0 < len(missing) <= _MAX_MISSING_NAMED:
        names = ", ".join(card.name for card in missing)
        return f"Missing from the full pack: {spaced(missing)} ({names})."
    return f"Missing from the full pack: {spaced(missing)}." if missing and expected else ""


def as_deck(deck: Cards, *, ordered: bool = False) -> Deck:
    """Whatever a public function was given as a deck. `ordered` means it will compare them."""
    if isinstance(deck, str):
        return read_deck(deck)
    if not isinstance(deck, Iterable) or isinstance(deck, Set | Mapping | bytes):
        raise TypeError(
            f"A deck is a sequence such as [3, 1, 2] or text such as 'AS TH 7D', "
            f"not {type(deck).__name__}."
        )
    cards = Deck(deck)
    if any(isinstance(card, float) and card != card for card in cards):
        raise ValueError("The deck holds NaN, which is neither above nor below any card.")
    if ordered:
        try:
            sorted(cards)
        except TypeError as error:
            raise TypeError(
                f"Some of these cards can't be compared ({error}). "
                "Use one kind of card throughout, such as all numbers."
            ) from None
        warn_of_card_names(cards)
    return cards


def warn_of_card_names(cards: Sequence[Any]) -> None:
    """Warn if these are strings that name cards, and the alphabet puts them in another order."""
    if not cards or not all(isinstance(card, str) for card in cards):
        return
    names = sorted(set(cards[:200]))
    try:
        meant = Deck(f"[{', '.join(names)}]")
    except DeckError:
        return
    if len(meant) == len(names) and list(meant) != sorted(meant):
        level = 1  # blame the caller's line, not ours
        while sys._getframe(level).f_globals.get("__name__", "").startswith("cardviz."):
            level += 1
        warnings.warn(
            "These cards are strings, so they are compared alphabetically and not as cards. "
            "Use cv.parse_deck(' '.join(cards)).",
            stacklevel=level + 1,
        )


def places(order: Deck, start: Cards | None = None) -> list[int]:
    """Where each card of `order` lay, from 0, in the order `start` (sorted by default)."""
    original = sorted(order) if start is None else as_deck(start)
    place = {card: index for index, card in enumerate(original)}
    held, faults = Counter(order), []
    if repeated := [card for card, n in (held | Counter(original)).items() if n > 1]:
        faults.append(
            f"The card {repeated[0]} appears more than once, so there is no telling which went "
            "where. Use cards that are all different."
        )
        if start is None:
            faults.append(missing_from_pack(order))
    if strangers := [card for card in held if card not in place]:
        faults.append(f"Not in the starting order: {spaced(strangers)}.")
    if missing := [card for card in place if card not in held]:
        faults.append(f"Missing: {spaced(missing)}.")
    if strangers or missing:
        faults.insert(0, "The deck and its starting order differ.")
    if faults:
        raise ValueError(" ".join(faults).strip())
    return [place[card] for card in order]


def packet(cards: Cards) -> tuple[Any, ...]:
    """Unlike a deck, a packet typed as text may be empty."""
    return () if isinstance(cards, str) and not cards.strip() else tuple(as_deck(cards))
