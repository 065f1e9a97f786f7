"""The charts of how one belief came about: history and what-if."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.charts import history, whatif
from bot.charts.narrowing import NARROWING_HEIGHT
from bot.charts.style import BLUE, INK, ORANGE, WASH
from bot.shoot.priors import PRESETS
from bot.stats.belief import Belief
from tests.charts.looking import (
    assert_legible,
    counts,
    labels,
    names,
    painted,
    priors,
    seeded,
    shares,
    summit,
    texts,
)

UP, DOWN = (1, 0), (0, 1)


def below(picture, text):
    """The rows of pixels of the panel with this title."""
    y = round(next(label.y for label in labels(picture) if label.text == text))
    return slice(y + 20, y + 146)


def test_the_range_narrows_as_observations_come():
    band = painted(history.history(Belief(), [("", [UP, DOWN] * 30)]), WASH)[:NARROWING_HEIGHT].sum(axis=0)
    assert band[140] > band[300] > band[550] > band[880] > 0


def test_each_round_has_its_own_likelihood_and_posterior():
    values = Belief(), [("daylight", [(9, 1)]), ("tungsten", [UP, UP] + [DOWN] * 8), ("レース", [])]
    png, picture = history.history(*values), history.picture(*values)
    tungsten = below(picture, "Round 2 · tungsten")
    assert summit(painted(png, ORANGE)[tungsten]) == pytest.approx(0.2, abs=0.03)
    assert summit(painted(png, BLUE)[tungsten]) == pytest.approx(0.55, abs=0.01)
    assert not painted(png, ORANGE)[below(picture, "Round 3")].any()
    assert {"9 up, 1 down", "2 up, 8 down", "no votes", "now 54.5% (34–74%)"} <= set(texts(picture))


def test_a_long_history_loses_no_votes_and_stays_one_screen():
    picture = history.picture(Belief(), [("", [UP, UP, UP, DOWN] * 125)] * 200)
    assert_legible(picture)
    assert picture.height < 1700
    expected = {"Rounds 1–196", "73,500 up, 24,500 down", "Round 200", "100,000 observations, on a log scale"}
    assert expected <= set(texts(picture))


def test_a_round_that_disagrees_with_a_strong_prior_stays_in_view():
    values = Belief(1e6, 1e6), [("", [(90, 10)])]
    likelihood = painted(history.history(*values), ORANGE)[below(history.picture(*values), "Round 1")]
    assert summit(likelihood) == pytest.approx(0.9, abs=0.02)


def test_each_prior_has_its_posterior_and_an_arrow_between_their_means():
    png, picture = whatif.whatif(PRESETS, 20, 5), whatif.picture(PRESETS, 20, 5)
    for name, prior in PRESETS.items():
        belief, panel = prior.after(20, 5), below(picture, name)
        assert summit(painted(png, BLUE)[panel]) == pytest.approx(belief.mode, abs=0.01)
        assert shares(painted(png, ORANGE)[panel].any(axis=0)).mean() == pytest.approx(0.8, abs=0.005)
        arrow = shares(painted(png, INK)[panel].any(axis=0))
        assert [arrow[0], arrow[-1]] == pytest.approx(sorted((prior.mean, belief.mean)), abs=0.01)
    assert {"observed 80.0%", "mean 10.0% → 24.0%"} <= set(texts(picture))


def test_without_votes_no_rate_is_marked():
    assert not painted(whatif.whatif(PRESETS, 0, 0), ORANGE).any()
    assert "95% range, with no votes yet" in texts(whatif.picture(PRESETS, 0, 0))


@seeded
@given(priors, st.lists(st.tuples(names, st.lists(st.tuples(counts, counts), max_size=4)), max_size=8))
def test_any_history_is_legible(prior, rounds):
    assert_legible(history.picture(prior, rounds))


@seeded
@given(names, priors, counts, counts)
def test_any_whatif_is_legible(name, own, up, down):
    assert_legible(whatif.picture(PRESETS | {name: own}, up, down))
