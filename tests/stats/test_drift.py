import pytest

from bot.stats.drift import changed_round
from tests.bench.calibration import flags


@pytest.mark.parametrize(
    ("rounds", "changed"),
    [
        ([(9, 1), (2, 8)], 1),
        ([(2, 8), (9, 1)], 1),
        ([(9, 1), (2, 8), (2, 8)], 1),
        ([(9, 1), (9, 1), (2, 8)], 2),
        ([(0, 0), (9, 1), (0, 0), (2, 8)], 3),
        ([(18.4, 2.1), (4.6, 15.9)], 1),
        ([(600_000, 400_000), (500_000, 500_000)], 1),
        ([(600_000, 400_000), (600_500, 399_500)], None),
        ([(9, 1), (6, 4)], None),
        ([(3, 0), (0, 3)], None),
        ([(9, 1)], None),
        ([], None),
    ],
)
def test_which_round_changed_in_a_shoot_of_40(rounds, changed):
    assert changed_round(rounds, 40) == changed


def test_a_larger_shoot_needs_more_evidence():
    assert changed_round([(9, 1), (2, 8)], 300) is None


@pytest.mark.parametrize("rounds", [2, 4])
def test_few_unchanged_shoots_get_a_flag(rounds):
    assert flags(rounds, votes=12, shoots=300, seed=1) < 0.15
