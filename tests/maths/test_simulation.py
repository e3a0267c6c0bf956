from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardviz as cv
from cardviz.topics.mixing import simulation
from tests.baselines import piles_by_bisect

CHI_SQUARE_LIMIT = 173  # exceeded one time in a thousand, with 119 degrees of freedom


def chi_square(decks, riffles):
    seen = Counter(map(tuple, decks.tolist()))
    chances = {
        o: 1 / 120 if riffles is None else cv.order_chance(o, riffles)
        for o in permutations(range(5))
    }
    return sum((seen[o] - len(decks) * p) ** 2 / (len(decks) * p) for o, p in chances.items())


@pytest.mark.parametrize("riffles", [3, 5, 40, None])
def test_the_sampler_fits_its_model(riffles):
    assert chi_square(cv.sample_decks(5, 100_000, riffles, seed=1), riffles) < CHI_SQUARE_LIMIT


def test_inverse_shuffles_would_not_fit():
    inverses = cv.sample_decks(5, 100_000, 3, seed=1).argsort(axis=1)
    assert chi_square(inverses, 3) > 5 * CHI_SQUARE_LIMIT


@pytest.mark.parametrize("k", [1, 2, 52, 64, 65, 127, 128, 129, 520, 70_000])
@pytest.mark.parametrize("riffles", [0, 2, None])
def test_any_size_of_deck(k, riffles):
    decks = cv.sample_decks(k, 30 if k < 1000 else 1, riffles, seed=k)
    assert (np.sort(decks) == np.arange(k)).all()
    assert riffles is None or len(cv.rising_sequences(decks[0].tolist())) <= 2**riffles
    if k < 1000:
        assert cv.count_piles(decks).tolist() == piles_by_bisect(decks.tolist())


@given(
    st.integers(1, 12).flatmap(
        lambda k: st.lists(
            st.lists(st.sampled_from([-5, 0, 1, 2, 63, 64, 2**40, 0.5]), min_size=k, max_size=k),
            min_size=1,
        )
    )
)
def test_ties_and_other_values(decks):
    assert cv.count_piles(decks).tolist() == [len(cv.deal_piles(deck)) for deck in decks]


@pytest.mark.parametrize("stray", [None, -1, 64, 256])
@pytest.mark.parametrize("order", ["C", "F"])
def test_wide_integers_in_either_layout(order, stray):
    decks = cv.sample_decks(52, 1300, seed=3).astype("int64", order=order)
    if stray:
        decks[-1, 20] = stray
    assert cv.count_piles(decks).tolist() == piles_by_bisect(decks.tolist())


def test_simulated_piles_match_the_exact_law():
    counts = cv.count_piles(cv.sample_decks(52, 100_000, 4, seed=2))
    assert all(
        abs((counts == piles).mean() - p) < 0.005 for piles, p in cv.pile_odds(52, 4).items()
    )


def test_seeds():
    one, same, other = (cv.sample_decks(52, 5, 7, seed=seed).tolist() for seed in (1, 1, 2))
    assert one == same != other


def test_only_long_work_shows_progress(capsys, monkeypatch):
    cv.sample_decks(52, 1000, 7)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(simulation, "PROGRESS_FROM_CARDS", 1000)
    cv.sample_decks(52, 1000, 7)
    assert "Shuffling: 100%" in capsys.readouterr().err


@pytest.mark.parametrize("decks", [[1, 2, 3], [[1, 2], [1]]])
def test_a_table_is_needed(decks):
    with pytest.raises(ValueError, match="one deck a row"):
        cv.count_piles(decks)
