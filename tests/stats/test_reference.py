"""Beliefs and rankings against a table that was computed without numpy, scipy or our code."""

import json
from pathlib import Path

import pytest
from pytest import approx

from bot.stats.belief import Belief
from bot.stats.ranking import chances

TABLE = json.loads(Path(__file__).with_name("reference.json").read_text())


@pytest.mark.parametrize("row", TABLE["singles"], ids=lambda row: f"Beta({row['a']}, {row['b']})")
def test_one_belief(row):
    belief = Belief(row["a"], row["b"])
    assert [belief.mean, belief.mode, *belief.interval, belief.p_above_half] == approx(
        [row["mean"], row["mode"], *row["eti95"], row["p_gt_half"]], abs=1e-9
    )


@pytest.mark.parametrize("row", TABLE["sets"], ids=lambda row: row["name"])
def test_a_ranking(row):
    found = chances([Belief(*shape) for shape in row["beliefs"]], 2)
    assert found.p_best == approx(row["p_best"], abs=1e-7)
    assert found.p_top == approx(row["p_top2"], abs=1e-7)
    assert found.expected_loss == approx(row["expected_loss"], abs=1e-7)


def test_trials_add_up_in_any_order():
    assert Belief().after(3, 2).after(8, 2) == Belief().after(8, 2).after(3, 2) == Belief(12, 5)
