from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.shoot.schedule import Schedule

NEW_YORK = "America/New_York"


def days_served(schedule, days):
    """Steps a clock by a quarter of an hour, as a worker would find it."""
    served, now = [], schedule.since
    for _ in range(days * 96):
        now += 900
        if schedule.next.timestamp() <= now:
            served.append(datetime.fromtimestamp(now, ZoneInfo(schedule.zone)))
            schedule = schedule.served(now, posted=True)
    return served


@pytest.mark.parametrize("change", [date(2027, 3, 14), date(2027, 11, 7)])
@pytest.mark.parametrize("at", [time(9), time(2, 30), time(1, 30)])
def test_once_each_day_across_clock_changes(change, at):
    start = datetime.combine(change - timedelta(days=2), time(12), ZoneInfo(NEW_YORK))
    served = days_served(Schedule(at, NEW_YORK, start.timestamp()), 3)
    assert [moment.date() for moment in served] == [change + timedelta(days=n) for n in (-1, 0, 1)]
    skipped_hour = at == time(2, 30) and change.month == 3
    assert [moment.time() for moment in served] == [at, time(3, 30) if skipped_hour else at, at]


def test_weekdays_skip_the_weekend():
    friday_noon = datetime(2027, 1, 8, 12, tzinfo=UTC).timestamp()
    assert Schedule(time(9), "UTC", friday_noon, weekdays=True).next.date() == date(2027, 1, 11)


def test_a_later_time_set_after_todays_summary_starts_tomorrow():
    noon = datetime(2027, 1, 8, 12, tzinfo=UTC).timestamp()
    assert Schedule(time(18), "UTC", noon, last=date(2027, 1, 8)).next.date() == date(2027, 1, 9)


@given(
    st.times(),
    st.sampled_from([NEW_YORK, "Australia/Lord_Howe", "Asia/Kathmandu"]),
    st.integers(0, 365),
    st.integers(1, 9),
)
def test_one_late_summary_settles_all_missed_days(at, zone, day, missed):
    schedule = Schedule(at, zone, 1.8e9 + day * 86400)
    *_, last, following = islice(schedule.occurrences(), missed + 1)
    assert schedule.served(last.timestamp() + 1, posted=True).next == following
