import pytest

import cardviz as cv
from cardviz.topics.mixing.conclusions import class_verdict


def classes(size, count, riffles=None):
    decks = cv.sample_decks(52, size * count, riffles, seed=size)
    return cv.count_piles(decks).reshape(count, size).tolist()


@pytest.mark.parametrize("size, count", [(1, 600), (5, 600), (30, 600), (2001, 200)])
def test_a_fair_class_is_accused_about_as_seldom_as_stated(size, count):
    verdicts = [class_verdict(counts) for counts in classes(size, count)]
    assert all("5% level" in verdict.sentence for verdict in verdicts)
    assert 0.01 <= sum(verdict.suspect for verdict in verdicts) / count <= 0.075
    for verdict in verdicts:
        assert verdict.sentence.startswith("Nothing here") != verdict.suspect
        assert verdict.suspect or verdict.riffles is None


@pytest.mark.parametrize("size, riffles", [(30, 1), (30, 2), (30, 3), (100, 4), (3000, 7)])
def test_too_few_riffles_are_caught_and_counted(size, riffles):
    for counts in classes(size, 10, riffles):
        verdict = class_verdict(counts)
        assert verdict.riffles == riffles
        assert verdict.sentence.startswith("Too many piles")
        assert f"about {riffles} riffle" in verdict.sentence


@pytest.mark.parametrize(
    "counts, says, riffles",
    [
        ([52], "no shuffling at all fits (52 in 1 deck, against 11.57", 0),
        ([5], "Too few piles", None),
        ([9, 10] * 15, "Too few piles", None),
        ([11, 12] * 100, "too much alike", None),
        ([6, 17] * 15, "too scattered", None),
        ([11, 21] * 15, "no one number of riffles fits", 3),
    ],
)
def test_counts_that_no_riffles_explain(counts, says, riffles):
    verdict = class_verdict(counts)
    assert says in verdict.sentence and verdict.riffles == riffles and verdict.suspect


@pytest.mark.parametrize("counts", [[], [0], [53]])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(ValueError, match="pile count"):
        class_verdict(counts)


def test_tiny_decks_tell_nothing():
    assert not class_verdict([1] * 3000, cards=1).suspect
    assert not class_verdict([2], cards=2).suspect
