"""Finds what Slack never told us: thumbs, photos and deletions."""

import time

from bot.jobs.desk import CLOCK_SKEW, Desk, Later
from bot.shoot.model import Channel
from bot.slack.errors import Gone
from bot.slack.payloads import upload_from
from bot.store import reactions, work
from bot.store.change import DAY
from bot.store.outbox import Lease

_ACTIVE_SECONDS = 3 * DAY
_FURTHEST_BACK = 30 * DAY


async def count_early_thumbs(desk: Desk, job: work.CountEarlyThumbs, _: Lease) -> None:
    await reactions.record_early(desk.store, job.channel, job.ts)


async def reconcile(desk: Desk, job: work.Reconcile, _: Lease) -> None:
    try:
        snapshot = await desk.slack.chat.thumbs(job.channel, job.ts)
    except Gone:
        await desk.message_gone(job.channel, job.ts)
        return
    if not await reactions.reconcile(desk.store, job.channel, job.ts, snapshot):
        raise Later(1)


async def catch_up(desk: Desk, job: work.CatchUp, _: Lease) -> None:
    """Urgently, every open ballot. On the timer, those of active shoots, at half the rate that Slack allows."""
    channel, now = await desk.store.channel(job.channel), time.time()
    if not job.urgent and (wait := float(await desk.store.recall(job.channel, "next pass") or 0) - now) > 0:
        raise Later(wait)
    ages = await _ages(desk, channel, now, everything=job.urgent)
    spacing = 0 if job.urgent else 2 * desk.slack.api.interval("reactions.get")
    change = desk.store.errand(job.channel)
    for index, ts in enumerate(sorted(ages, key=ages.__getitem__)):
        change.mark(
            work.Reconcile(job.channel, ts),
            index * spacing,
            lead=100 / (1 + ages[ts] / 600) if job.urgent else 0,
        )
    await desk.store.commit(change)
    await _find_photos(desk, channel, now)
    if ages:
        period = max(desk.sync_seconds, len(ages) * spacing)
        await desk.store.remember(job.channel, "next pass", str(now + period), DAY)
        await desk.store.mark(work.CatchUp(job.channel), period)


async def _ages(desk: Desk, channel: Channel, now: float, *, everything: bool) -> dict[str, float]:
    """The messages to check, with the seconds since each was posted or its item was voted on."""
    ages: dict[str, float] = {}
    for shoot in (shoot for shoot in channel.shoots.values() if not shoot.is_closed(now)):
        votes = await desk.results.last_votes(shoot)
        found = {
            ts: max(now - max(float(ts), votes.get(item.number, 0)), 0)
            for item, ballot in shoot.ballots.values()
            if ballot.ts and not ballot.void and not item.dropped
            # An upload that holds shots is checked too, in case it was deleted.
            for ts in (ballot.ts, ballot.photo.source if ballot.photo else ballot.ts)
            if ts != ballot.ts or not shoot.is_blind(ballot.round)
        }
        if everything or min(found.values(), default=_ACTIVE_SECONDS) < _ACTIVE_SECONDS:
            # Older ones are left alone: a retention policy may have taken them, which is no reason to void votes.
            ages |= {ts: age for ts, age in found.items() if age < _FURTHEST_BACK}
    return ages


async def _find_photos(desk: Desk, channel: Channel, now: float) -> None:
    shoot, chat, me = channel.shoot, desk.slack.chat, desk.slack.me.user
    if not shoot or not shoot.items or shoot.is_closed(now):
        return
    start = max(shoot.started, now - _FURTHEST_BACK)
    since = max(float(await desk.store.recall(channel.id, "photos seen") or 0) - CLOCK_SKEW, start)
    found = []
    # History lists only parents, so it is read from the start to learn which threads have new replies.
    async for message in chat.history(channel.id, "", start - CLOCK_SKEW):
        if message.get("files"):
            found.append(message)
        if (
            float(message.get("latest_reply", 0)) > since
            and channel.place(message["ts"])
            and message.get("reply_users") != [me]
        ):
            found += [reply async for reply in chat.history(channel.id, message["ts"], since) if reply.get("files")]
    for message in sorted(found, key=lambda message: float(message["ts"])):
        if float(message["ts"]) > since and (upload := upload_from(message, me)):
            await desk.store.mark(work.TakePhotos(channel.id, upload))
    await desk.store.remember(channel.id, "photos seen", str(now), _FURTHEST_BACK)
