"""The card trick in O(n log n).

Leave the cards where they lie in a circle, and move a finger instead. The finger's stops, each
counted among the cards still there, are the Lehmer code of the reveal order.
"""

from collections.abc import Iterable, Sequence
from typing import Any

MAX_TRICK_CARDS = 10**7
_WORTH_NUMPY = 30_000
_BLOCK = 128


def stops(counts: Iterable[int], n: int) -> list[int]:
    """The index of each revealed card among those left, when `counts` cards go under."""
    finger = 0
    return [finger := (finger + count) % left for count, left in zip(counts, range(n, 0, -1))]


def stack(counts: Iterable[int], n: int) -> list[int]:
    """The order of 1..n that is revealed as 1, 2, 3 and so on."""
    code = stops(counts, n)
    if n >= _WORTH_NUMPY:
        return _decode(code)
    deck: list[int] = []
    for card in range(n, 0, -1):
        deck.insert(code[card - 1], card)
    return deck


def _decode(code: Sequence[int]) -> list[int]:
    """Decode as mergesort would: a block of turns knows its stops as of its own first turn."""
    import numpy as np

    n = len(code)
    levels = ((n - 1) // _BLOCK).bit_length()
    width = -(-n // 2**levels)
    padded = np.full(width << levels, n, np.int32)  # the padding sorts after every real card
    padded[:n] = np.fromiter(code, np.int32, n)

    # Short blocks directly: a later stop at or past an earlier one skips its card.
    turns = padded.reshape(-1, width).T.copy()
    for turn in range(width - 2, -1, -1):
        later = turns[turn + 1 :]
        later += later >= turns[turn]

    # From here on each entry is its place in the high bits, above its card in the low ones.
    shift = np.int64(32)
    blocks: Any = (turns.T.astype(np.int64, order="C") << shift).ravel()
    blocks |= np.arange(1, blocks.size + 1)
    blocks.reshape(-1, width).sort(axis=1)
    for _ in range(levels):
        pairs = blocks.reshape(-1, 2 * width)
        # An earlier card is compared by how many survivors lie above it, and wins ties.
        keys = pairs >> shift
        keys[:, :width] -= np.arange(width)
        keys = (keys << shift | np.arange(2 * width)).view(np.uint64)
        keys.sort(axis=1)
        source = (keys & np.uint64(2**32 - 1)).view(np.int64)
        # A later card moves down by one for each earlier card now above it.
        skipped = (np.arange(width, 3 * width) - source) * (source >= width)
        source += np.arange(0, blocks.size, 2 * width)[:, None]
        blocks = blocks.take(source.ravel()) + (skipped.ravel() << shift)
        width *= 2
    cards: list[int] = (blocks[:n] & (2**32 - 1)).tolist()
    return cards
