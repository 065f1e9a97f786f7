"""A backup of format 1 opens whole. The file is never made again: a new format gets a new one."""

import json
from datetime import date, time
from pathlib import Path

import pytest

from bot.jobs.board import PostedBoard
from bot.jobs.chart import PostedChart
from bot.shoot.model import Channel, Round, Swap
from bot.shoot.results.summary import Baseline
from bot.stats.belief import Belief
from bot.store.docs import changed_docs
from bot.store.keys import fingerprint
from bot.store.maintenance.restore import read_backup
from bot.store.redis.connection import connect
from bot.store.store import Store
from bot.store.votes.results import Results
from tests.store.shoots import CHANNEL, TEAM, restore_from

RESHAPED = ("items", "shortlist", "board", "mistake")  # checked below, by what they mean
BACKUP = Path(__file__).with_name("format-1.jsonl.gz")


@pytest.fixture
async def store(redis_url):
    async with connect(redis_url) as redis:
        store = Store(redis, TEAM)
        await restore_from(store, BACKUP.read_bytes())
        yield store


def holds(new, old):
    """Whether every value of the old JSON is in the new."""
    if isinstance(old, dict):
        kept = {name: value for name, value in old.items() if name not in RESHAPED}
        return all(holds(new[name], value) for name, value in kept.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


async def test_no_field_of_a_document_is_lost_in_reading(store):
    with BACKUP.open("rb") as file:
        records = list(read_backup(file)[1])
    (stored,) = [record.fields for record in records if record.key == f"{CHANNEL}:docs"]
    read = dict(changed_docs(Channel(CHANNEL), await store.channel(CHANNEL)))
    assert stored.keys() - read.keys() == {"revision"}
    for name in stored.keys() & read.keys():
        assert holds(json.loads(read[name]), json.loads(stored[name])), name


async def test_a_vote_finds_each_of_its_ballots(store):
    for shoot in (await store.channel(CHANNEL)).shoots.values():
        for ts, (item, ballot) in shoot.messages.items():
            cold = Store(store.redis, TEAM)
            ref = await cold.update_at(CHANNEL, ts, lambda _, role: role.ref)
            assert (ref.shoot.number, ref.item, ref.ballot) == (shoot.number, item, ballot)


async def test_the_shoots_mean_what_they_meant(store):
    channel = await store.channel(CHANNEL)
    spring, schedule = channel.shoots[1], channel.schedule
    lace, silk, _, tweed = spring.items.values()
    assert (schedule.at, schedule.zone, schedule.weekdays) == (time(18, 30), "Europe/Paris", True)
    assert schedule.last == date(2027, 1, 1)
    assert spring.rounds == (
        Round(),
        Round("Daylight", True, True, cut=(4,)),
        Round("Evening", True),
    )
    assert (spring.target, spring.shortlist.items, spring.swaps) == (
        2,
        (1, 3),
        (Swap(1, True, "the client asked"),),
    )
    assert (spring.prior, silk.prior, lace.code, tweed.dropped) == (
        Belief(2, 2),
        Belief(7, 3),
        "WB01",
        True,
    )
    assert [(shot.photo.name, shot.ours) for shot in lace.shots + silk.shots] == [
        ("front.jpg", True),
        ("side.jpg", False),
    ]
    assert [ref.item.title for ref in channel.wanted] == ["Coat (Teal)"]


async def test_the_votes_count_as_they_did(store):
    spring, results = await store.shoot(CHANNEL, 1), Results(store)
    lace, _, wool = (await results.standings(spring)).results
    beliefs = [result.belief for result in (await results.standings(spring)).results]
    assert beliefs == [Belief(4, 4), Belief(10, 4), Belief(10, 4)]
    assert lace.counts.voters == {1: 2, 2: 1, 3: 2}
    assert [(seen.up, seen.down) for seen in await results.observations(spring, wool.item)] == [
        (8, 2)
    ]
    assert await results.judged(spring, spring.owners[1]) == {"1.s1", "1.s2", "1.s3", "3.c1"}
    assert len(await results.people(spring)) == 3
    assert await store.redis.hlen(store.keys.votes(CHANNEL, 1, 0)) == 2
    assert await store.redis.zrange(store.keys.ignored, 0, -1) == [fingerprint("U0000009999")]


async def test_what_slack_showed_is_known(store):
    spring = await store.shoot(CHANNEL, 1)
    assert (await store.shown(spring, "1", PostedChart)).thread == spring.items[1].card(3).ts
    assert (await store.shown(spring, "board", PostedBoard)).asked == spring.board.serial == 1
    assert (await store.shown(spring, "summary", Baseline)).items[3].up == 8
