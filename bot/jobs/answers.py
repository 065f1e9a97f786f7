"""Jobs that say one thing, or take one thing away."""

import logging
import time

from bot.jobs.context import JobContext
from bot.shoot.results.todo import todo
from bot.slack.errors import Refused, Revoked
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import guide, notices
from bot.views.blocks import payload

log = logging.getLogger(__name__)
_WARNINGS = {"blind": notices.blind, "earlier": notices.earlier}


async def send_private_reply(context: JobContext, job: jobs.SendPrivateReply, _: Lease) -> None:
    """An answer that Slack refuses is worth nothing later, so it is not parked."""
    chat = context.slack.chat
    try:
        # Slack documents a thread in a response only for public ones.
        if job.response_url and (job.replace or not job.thread):
            await chat.respond(job.response_url, job.message, replace=job.replace)
        else:
            await chat.post_ephemeral(job.channel, job.person, job.message, job.thread)
    except Revoked:
        raise
    except Refused as refusal:
        log.warning("An answer was refused: %s", refusal)


async def warn(context: JobContext, job: jobs.WarnVoter, lease: Lease) -> None:
    channel = await context.store.channel(job.channel)
    if ref := channel.ballot_at(job.ts):
        notice = _WARNINGS.get(job.reason, notices.closed)
        view = notice(context.links, ref)
        thread = ref.ballot.thread
    else:
        shots = [ref for ref in channel.shots_from(job.ts) if not ref.ballot.void]
        if not shots:
            return
        view = notices.album(context.links, shots)
        thread = shots[0].ballot.photo.thread
    reply = jobs.SendPrivateReply(job.channel, job.person, payload(view), thread)
    await send_private_reply(context, reply, lease)


async def send_direct_message(context: JobContext, job: jobs.SendDirectMessage, _: Lease) -> None:
    await context.slack.chat.direct(job.person, job.message)


async def announce(context: JobContext, job: jobs.Announce, _: Lease) -> None:
    await context.posts.post_once(job.channel, f"announce:{job.id}", job.message)


async def delete_message(context: JobContext, job: jobs.DeleteMessage, _: Lease) -> None:
    await context.slack.chat.delete(job.channel, job.ts)


async def delete_doubles(context: JobContext, job: jobs.DeleteDoubles, _: Lease) -> None:
    await context.posts.keep_one(job.channel, job.name, job.thread)


async def publish_home(context: JobContext, job: jobs.PublishHome, _: Lease) -> None:
    """Only Slack knows which channels a person is in now, so it is asked each time."""
    names = await context.slack.directory.channels_of(job.person)
    theirs = [id for id in await context.store.channels() if id in names]
    current = await context.store.current_shoots(theirs)
    rows = []
    for address in current[: guide.HOME_SHOOTS]:
        shoot = await context.store.shoot(*address)
        if not shoot:  # it was erased meanwhile
            continue
        left = []
        if not shoot.is_closed(time.time()):
            left = todo(shoot, await context.results.judged(shoot, job.person))
        rows.append((names[shoot.channel], shoot, left))
    view = guide.home(context.links, rows, older=len(current) - len(rows))
    await context.slack.chat.publish_home(job.person, payload(view))
