"""Records reactions, as they arrive and as snapshots find them."""

import hashlib
import time

from bot.shoot.codec import decode, encode
from bot.shoot.thumbs import Reaction, Snapshot
from bot.store import work
from bot.store.change import Change, until_fresh
from bot.store.keys import VOID
from bot.store.store import Store

EARLY_SECONDS = 3600


async def record(store: Store, reaction: Reaction) -> None:
    warning = await store.update(reaction.channel, lambda change: _count(change, reaction), guess=True)
    if warning and reaction.on:
        await store.mark(warning[0], once=warning[1])


def _count(change: Change, reaction: Reaction) -> tuple[work.Warn, str] | None:
    """Returns the warning that the person is owed, if any, and a name under which to give it once."""
    channel, ts, person = reaction.channel, reaction.message, reaction.person
    if place := change.channel.place(ts):
        shoot = place.shoot
        if shoot.is_blind(place.ballot.round):
            return work.Warn(channel, person, ts, "blind"), f"blind:{shoot.number}:{place.ballot.key}:{person}"
        late = shoot.is_closed(float(reaction.at))
        change.reaction(place, person, ts, reaction.emoji, on=reaction.on, at=reaction.at, late=late)
        if late:
            return work.Warn(channel, person, ts, "closed"), f"closed:{shoot.number}:{len(shoot.closings)}:{person}"
        if shoot.round in shoot.sealed:
            return work.Warn(channel, person, ts, "earlier"), f"earlier:{shoot.number}:{shoot.round}:{person}"
    elif change.channel.shots_from(ts):
        return work.Warn(channel, person, ts, "album"), f"album:{ts}:{person}"
    elif change.channel.shoots:
        # The message may be a ballot that we have yet to record: a card just posted, or a photo's event is late.
        early = change.keys.memo(channel, f"early:{ts}")
        change.step("SADD", early, encode(reaction))
        change.step("EXPIRE", early, EARLY_SECONDS)
    return None


async def record_early(store: Store, channel: str, ts: str) -> None:
    key = store.keys.memo(channel, f"early:{ts}")
    if early := await store.redis.smembers(key):
        for raw in early:
            await record(store, decode(Reaction, raw))
        await store.redis.delete(key)


async def reconcile(store: Store, channel: str, ts: str, snapshot: Snapshot) -> bool:
    """False if another snapshot is needed: this one may be older than an event, or than voting's reopening."""
    erased = await store.redis.smembers(store.keys.erased)

    async def attempt() -> bool:
        change = await store.begin(channel)
        place = change.channel.place(ts)
        if not place or place.ballot.ts != ts or place.shoot.is_blind(place.ballot.round):
            return True
        if place.shoot.is_closed(time.time()):  # a thumb found now may have been given too late
            return True
        if place.shoot.is_closed(snapshot.at):
            return False
        item = VOID if place.ballot.void else place.item.number
        known = await store.redis.hkeys(store.keys.votes(channel, place.shoot.number, item))
        # An erased person's thumbs are still on the message, and must not be read back in.
        for person in {*known, *(person for person in snapshot.held if fingerprint(person) not in erased)}:
            change.snapshot(place, person, snapshot)
        return await store.commit(change) != "contested"

    return await until_fresh(attempt)


def fingerprint(person: str) -> str:
    return hashlib.sha256(person.encode()).hexdigest()
