"""Posts and edits cards and shots."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.jobs import images
from bot.jobs.context import JobContext, RunLater
from bot.shoot.ballots import Ballot, Card, Shot
from bot.shoot.faces import face
from bot.shoot.model import AnyBallotRef, Channel
from bot.slack.errors import (
    Gone,
    Refused,
    Revoked,
    SlackFailure,
    Throttled,
    Unreachable,
)
from bot.store import expiring
from bot.store.change import Change
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import ballots, guide
from bot.views.blocks import payload

_TRIES = 3  # before a ballot lets the others go first


async def post_next(context: JobContext, job: jobs.PostBallots, lease: Lease) -> None:
    """One ballot a run, so that they go in order and channels take turns."""
    waiting = _waiting(await context.store.channel(job.channel))
    if not waiting:
        await _invite(context, job.channel)
        return
    ref = min(waiting, key=lambda ref: (ref.ballot.deferred, isinstance(ref.ballot, Card)))
    if await _awaits_picture(context, ref):
        raise RunLater(context.slack.api.interval("chat.postMessage") / 2)
    card = ref.item.newest_card
    try:
        thread = await _shots_thread(context, ref) if isinstance(ref.ballot, Shot) else ""
        view = ballots.ballot(context.links, face(ref))
        ts, is_new = await images.post_with_photos(context, lease, ref.post_name, view, thread)
    except (Throttled, Unreachable, Revoked):
        raise
    except SlackFailure as trouble:
        if isinstance(trouble, Gone) and card:
            await context.message_gone(job.channel, card.ts)
        elif not _should_defer(ref.ballot, trouble, lease):
            raise
        await _amend(context, ref, lambda ballot: replace(ballot, deferred=ballot.deferred + 1))
        raise RunLater(0) from None
    # An empty chart can wait until the other cards are up; a vote brings it forward.
    delay = (len(waiting) - 1) * context.slack.api.interval("chat.postMessage")
    await context.store.update(
        job.channel, lambda change: _record(change, ref, ts, thread, delay, is_new)
    )
    raise RunLater(0)


async def _awaits_picture(context: JobContext, ref: AnyBallotRef) -> bool:
    """Slack may not show a file of ours that an edit adds, so a card goes up with its picture."""
    if ref.item.photo:
        return False
    coming = await context.store.read(expiring.PICTURES_COMING.at(*ref.shoot.address))
    return ref.item.number in (coming or ())


async def _invite(context: JobContext, channel: str) -> None:
    """It follows the last card, as a phone opens a channel at its foot."""
    key = expiring.INVITATION.at(channel)
    number = await context.store.read(key)
    shoot = await context.store.shoot(channel, number) if number else None
    if not shoot:
        return
    if shoot.in_round and not shoot.is_closed(time.time()):
        name = f"invitation:{shoot.started}:{shoot.round}"
        await context.posts.post_once(channel, name, payload(guide.invitation(shoot)))
    change = context.store.new_change(channel)
    change.delete(key)
    await context.store.commit(change)


async def _shots_thread(context: JobContext, ref: AnyBallotRef) -> str:
    """That of its item's newest card, unless an earlier try landed under an older one."""
    threads = {card.thread or card.ts for card in ref.item.cards if card.ts}
    for older in threads - {ref.item.thread}:
        if await context.posts.keep_one(ref.shoot.channel, ref.post_name, older):
            return older
    return ref.item.thread


def _should_defer(ballot: Ballot, trouble: SlackFailure, lease: Lease) -> bool:
    """Whether a ballot that could not be posted lets the others go first."""
    if ballot.deferred >= _TRIES:
        return False
    return isinstance(trouble, Refused) or lease.failures >= _TRIES - 1


async def edit(context: JobContext, job: jobs.EditBallot, _: Lease) -> None:
    channel = await context.store.channel(job.channel)
    ref = channel.ballot(job.shoot, job.ballot)
    if ref and ref.ballot.ts and ref.ballot.ours:
        view = ballots.ballot(context.links, face(ref))
        try:
            await context.slack.chat.edit(job.channel, ref.ballot.ts, payload(view))
        except Gone:  # deleted, which reconciling finds, or too old to edit
            await context.store.enqueue(jobs.Reconcile(job.channel, ref.ballot.ts))


async def edit_cover(context: JobContext, job: jobs.EditCover, lease: Lease) -> None:
    """Charts and cards share Slack's allowance of edits, and the charts go first."""
    if (await context.outbox.backlog(jobs.RefreshChart)).due:
        raise RunLater(2 * context.slack.api.interval("chat.update"))
    await edit(context, job, lease)


async def annotate(context: JobContext, job: jobs.AnnotateShot, _: Lease) -> None:
    channel = await context.store.channel(job.channel)
    ref = channel.ballot(job.shoot, job.ballot)
    if not ref or not ref.ballot.ts or not isinstance(ref.ballot, Shot):
        return
    ballot = ref.ballot
    message = payload(ballots.annotation(context.links, ref.shoot, ref.item, ballot))
    name = f"annotation:{ref.shoot.started}:{ballot.key}"
    with suppress(Gone):
        ts, is_new = await context.posts.post_once(
            job.channel, name, message, ballot.thread or ballot.ts
        )
        if not is_new:
            await context.slack.chat.edit(job.channel, ts, message)


async def add_thumbs(context: JobContext, job: jobs.AddThumbs, _: Lease) -> None:
    await context.slack.chat.add_thumbs(job.channel, job.ts)


def _waiting(channel: Channel) -> list[AnyBallotRef]:
    return [ref for ref in channel.wanted if _can_be_posted(ref)]


def _can_be_posted(ref: AnyBallotRef) -> bool:
    """A shot waits for the thread that it goes in: that of its item's newest card."""
    item = ref.item
    if item.dropped:
        return False
    if isinstance(ref.ballot, Card):
        return True
    return bool(item.newest_card) and item.card(ref.shoot.round).state != "wanted"


def _record(
    change: Change, posted: AnyBallotRef, ts: str, thread: str, delay: float, is_new: bool
) -> None:
    """The ballot may have been renamed, moved or deleted while its message was on its way."""
    ref = change.channel.ballot(posted.shoot.number, posted.ballot.key)
    if not ref or ts in ref.ballot.messages:
        return
    address = change.channel.id, ref.shoot.number
    ballot = replace(ref.ballot, messages=(*ref.ballot.messages, ts))
    if ballot.state == "wanted" and ref.item.number == posted.item.number:
        ballot = replace(ballot, state="posted", thread=thread)
        if not is_new or face(ref) != face(posted):
            change.enqueue(jobs.EditBallot(*address, ballot.key))
        if not is_new and not ref.shoot.is_blind(ballot.round):
            # It has been up for a while without us.
            change.enqueue(jobs.Reconcile(change.channel.id, ts))
        if isinstance(ballot, Card):
            change.enqueue(jobs.RefreshChart(*address, ref.item.number), delay)
    else:
        change.enqueue(jobs.DeleteMessage(change.channel.id, ts))
    change.save(change.channel.with_shoot(ref.with_ballot(ballot)))


async def _amend(
    context: JobContext, stale: AnyBallotRef, amend: Callable[[Ballot], Ballot]
) -> None:
    def decide(change: Change) -> None:
        if ref := change.channel.ballot(stale.shoot.number, stale.ballot.key):
            change.save(change.channel.with_shoot(ref.with_ballot(amend(ref.ballot))))

    await context.store.update(stale.shoot.channel, decide)
