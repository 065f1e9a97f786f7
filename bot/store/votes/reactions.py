"""Records reactions, as they arrive and as snapshots find them."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.shoot.model import AnyBallotRef
from bot.shoot.thumbs import Reaction, Snapshot, direction
from bot.store import expiring
from bot.store.change import Change, Repeat, until_fresh
from bot.store.keys import fingerprint
from bot.store.messages import Role
from bot.store.outbox import jobs
from bot.store.redis import steps
from bot.store.store import Store
from bot.store.votes import casting, facts

_RECOUNT_SECONDS = 30


class _Warning(NamedTuple):
    """What a voter must be told, and a name under which to tell it once."""

    job: jobs.WarnVoter
    name: str


async def record(store: Store, reaction: Reaction) -> None:
    with suppress(Repeat):
        count = partial(_count, reaction)
        warning = await store.update_at(reaction.channel, reaction.message, count)
        if warning and reaction.on:
            await store.enqueue(warning.job, once=warning.name)


def _count(reaction: Reaction, change: Change, role: Role) -> _Warning | None:
    channel, ts, person = reaction.channel, reaction.message, reaction.person
    ref = role.ref
    change.unless_ignored(person, reaction.at)
    if not reaction.on:
        _unless_nothing_to_remove(change, ref, person)
    if ref:
        return _count_on_ballot(change, reaction, ref)
    if role.is_album:
        return _Warning(jobs.WarnVoter(channel, person, ts, "album"), f"album:{ts}:{person}")
    if role.has_shoots:
        # It may be a ballot that we have yet to record: a card just posted, or a late photo.
        change.add_member(expiring.EARLY_THUMBS.at(channel, ts), reaction)
    return None


def _unless_nothing_to_remove(change: Change, ref: AnyBallotRef | None, person: str) -> None:
    keys = change.keys
    no_records = keys.votes(change.channel.id, 0, 0)
    votes = casting.votes_key(keys, ref) if ref else no_records
    guard = steps.unless_nothing_to_remove(
        keys.ignored, votes, fingerprint=fingerprint(person), person=person
    )
    change.guard(guard)


def _count_on_ballot(change: Change, reaction: Reaction, ref: AnyBallotRef) -> _Warning | None:
    channel, ts, person = reaction.channel, reaction.message, reaction.person
    shoot, ballot = ref.shoot, ref.ballot
    if shoot.is_blind(ballot.round):
        name = f"blind:{shoot.number}:{ballot.key}:{person}"
        return _Warning(jobs.WarnVoter(channel, person, ts, "blind"), name)
    late = shoot.is_closed(float(reaction.at))
    casting.reaction(change, ref, reaction, late=late)
    if any(ballot.unnamed):  # this may be one of those people
        change.enqueue(jobs.Reconcile(channel, ts), _RECOUNT_SECONDS)
    if late:
        name = f"closed:{shoot.number}:{len(shoot.closings)}:{ballot.key}:{person}"
        return _Warning(jobs.WarnVoter(channel, person, ts, "closed"), name)
    if ballot.round < shoot.round:
        name = f"earlier:{shoot.number}:{shoot.round}:{person}"
        return _Warning(jobs.WarnVoter(channel, person, ts, "earlier"), name)
    return None


async def record_early(store: Store, channel: str, ts: str) -> None:
    key = expiring.EARLY_THUMBS.at(channel, ts)
    early = await store.members(key)
    for reaction in early:
        await record(store, reaction)
    if early:
        await store.redis.delete(store.keys.expiring(key))


async def reconcile(store: Store, channel: str, ts: str, snapshot: Snapshot) -> bool:
    """False if another snapshot is needed: this one may predate an event, or a reopening."""

    async def attempt() -> bool:
        change = await store.begin(channel)
        ref = change.channel.ballot_at(ts)
        now = time.time()
        if not ref or ref.ballot.ts != ts:
            return True
        shoot = ref.shoot
        if shoot.is_blind(ref.ballot.round) or shoot.is_final(now):
            return True
        if shoot.is_closed(snapshot.at) and not shoot.is_closed(now):
            return False
        known = await store.redis.hgetall(casting.votes_key(store.keys, ref))
        # An erased person's thumbs are still on the message, and must not be read back in.
        for person in await _not_ignored(store, [*{*known, *snapshot.held}]):
            casting.snapshot(change, ref, person, snapshot, closed=shoot.is_closed(now))
        unnamed = _unnamed(ref, snapshot, known)
        if unnamed != ref.ballot.unnamed:
            noted = ref.with_ballot(replace(ref.ballot, unnamed=unnamed))
            change.save(change.channel.with_shoot(noted))
        return await store.commit(change) is not steps.Outcome.CONTESTED

    return await until_fresh(attempt)


async def _not_ignored(store: Store, people: list[str]) -> list[str]:
    if not people:
        return []
    ignored = await store.redis.zmscore(store.keys.ignored, [fingerprint(id) for id in people])
    return [person for person, until in zip(people, ignored, strict=True) if until is None]


def _unnamed(ref: AnyBallotRef, snapshot: Snapshot, known: dict[str, str]) -> tuple[int, int]:
    """The ups and downs that Slack counts, and that neither its lists nor our events account for.

    They can't be votes: one person may hold several, and some may have come after the close.
    """
    ballot = ref.ballot
    missing = {True: 0, False: 0}
    for emoji, count in snapshot.cut_off.items():
        thumb = facts.thumb_name(emoji, len(ballot.messages) - 1)
        listed = {person for person, held in snapshot.held.items() if emoji in held}
        heard = {id for id, raw in known.items() if facts.Record(raw).holds(ballot.key, thumb)}
        missing[bool(direction(emoji))] += max(count - len(listed | heard), 0)
    return missing[True], missing[False]
