"""The short chaos run."""

from tests.chaos.run import chaos


async def test_nothing_is_lost_or_doubled():
    report = await chaos(events=1500, seed=1, hurry=True)
    assert report.faults == []
    for blow in ("killed: web", "killed: worker", "killed: Redis", "frozen: worker", "dropped"):
        assert report.happened[blow]
