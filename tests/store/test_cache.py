"""A process that has not read a channel counts its votes, and finds its shoots, all the same."""

from dataclasses import replace

import pytest

from bot.shoot import catalogue
from bot.shoot.ballots import Card
from bot.shoot.model import Item, Shoot
from bot.store import cache, expiring
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Outbox
from bot.store.store import Store
from bot.store.votes.results import Results
from tests.store.shoots import ANA, BO, CHANNEL, SHOT, TEAM, amend_shot, begin, card, counts, react


@pytest.fixture
async def cold(store):
    """Another process's store, of a channel with an old shoot and a current one."""
    await begin(store)
    item = Item(1, "New", ANA, ballots=(Card("1.c1", 1, "posted", (card(9),)),))
    shoot = Shoot(CHANNEL, 2, (ANA,), 2, items={1: item})
    await store.update(
        CHANNEL, lambda change: change.save(catalogue.begin(change.channel, shoot, "UTC"))
    )
    return Store(store.redis, TEAM)


async def old_counts(store):
    standings = await Results(store).standings(await store.shoot(CHANNEL, 1))
    return [result.counts.total.plain for result in standings.results]


async def test_a_vote_reads_only_its_own_item(store, cold):
    await store.redis.hset(store.keys.docs(CHANNEL), "1.1", "unreadable")
    await react(cold, card(2), BO)
    await react(cold, card(9), BO, "-1")
    assert await old_counts(store) == [(0, 0), (1, 0)]
    assert await counts(store) == [(0, 1)]


async def test_a_vote_follows_a_shot_that_was_moved(store, cold):
    def move(ref):
        origin = replace(ref.item, ballots=tuple(ref.item.cards))
        return ref.shoot.with_items([origin, ref.shoot.items[2].with_ballot(ref.ballot)])

    await amend_shot(store, move)
    await react(cold, SHOT, BO)
    assert await old_counts(store) == [(0, 0), (1, 0)]


async def test_a_vote_sees_that_another_process_has_closed_its_shoot(store, cold):
    await react(cold, card(9), BO)
    closed = replace(await store.shoot(CHANNEL, 2), closings=((0, None),))
    await store.update(CHANNEL, lambda change: change.save(change.channel.with_shoot(closed)))
    await react(cold, card(9), ANA)
    assert await counts(store) == [(1, 0)]


async def test_a_thumb_on_an_album_gets_its_warning(store, cold):
    def in_album(ref):
        photo = replace(ref.ballot.photo, source="77.000000")
        return ref.with_ballot(replace(ref.ballot, photo=photo))

    await amend_shot(store, in_album)
    await react(cold, "77.000000", BO)
    assert (await Outbox(store).backlog(jobs.WarnVoter)).due == 1


async def test_a_thumb_on_an_unknown_message_is_kept_only_where_there_are_shoots(cold):
    for channel, kept in ((CHANNEL, 1), ("C0000000009", 0)):
        await react(cold, "88.000000", BO, channel=channel)
        assert len(await cold.members(expiring.EARLY_THUMBS.at(channel, "88.000000"))) == kept


async def test_a_shoot_read_alone_is_current(store, cold):
    assert await cold.shoot(CHANNEL, 1) == await store.shoot(CHANNEL, 1)
    await amend_shot(store, lambda ref: ref.with_ballot(replace(ref.ballot, void=True)))
    assert await cold.shoot(CHANNEL, 1) == await store.shoot(CHANNEL, 1)
    assert await cold.shoot(CHANNEL, 3) is None
    assert await cold.current_shoots(["C0000000009", CHANNEL]) == [(CHANNEL, 2)]


async def test_a_channel_larger_than_the_cache_is_kept(store, cold, monkeypatch):
    monkeypatch.setattr(cache, "CAPACITY", 100)
    small = Store(store.redis, TEAM)
    assert await small.channel(CHANNEL) is await small.channel(CHANNEL)
