"""Jobs that say one thing, or take one thing away."""

import logging
import time

from bot.jobs.desk import Desk
from bot.shoot.standings import todo
from bot.slack.errors import Refused, Revoked
from bot.store import work
from bot.store.outbox import Lease
from bot.views import guide, notices
from bot.views.blocks import payload

log = logging.getLogger(__name__)


async def tell(desk: Desk, job: work.Tell, _: Lease) -> None:
    """An answer that Slack refuses is worth nothing later, so it is not parked."""
    words_alone = {
        **job.message,
        "blocks": [block for block in job.message["blocks"] if block["type"] != "image"],
    }
    for message in (job.message, words_alone)[: 1 + (words_alone != job.message)]:
        try:
            if job.response_url:
                return await desk.slack.chat.respond(job.response_url, message, job.thread, replace=job.replace)
            return await desk.slack.chat.whisper(job.channel, job.person, message, job.thread)
        except Revoked:
            raise
        except Refused as refusal:
            log.warning("An answer was refused: %s", refusal)
    return None


async def warn(desk: Desk, job: work.Warn, lease: Lease) -> None:
    channel = await desk.store.channel(job.channel)
    if place := channel.place(job.ts):
        view = {"blind": notices.blind, "earlier": notices.earlier}.get(job.reason, notices.closed)(desk.site, place)
        await tell(desk, work.Tell(job.channel, job.person, payload(view), place.ballot.thread), lease)
    elif shots := [place for place in channel.shots_from(job.ts) if not place.ballot.void]:
        thread = next((place.ballot.photo.thread for place in shots if place.ballot.photo), "")
        await tell(desk, work.Tell(job.channel, job.person, payload(notices.album(desk.site, shots)), thread), lease)


async def write(desk: Desk, job: work.Write, _: Lease) -> None:
    await desk.slack.chat.direct(job.person, job.message)


async def announce(desk: Desk, job: work.Announce, _: Lease) -> None:
    await desk.post_once(job.channel, f"announce:{job.id}", job.message)


async def delete_message(desk: Desk, job: work.DeleteMessage, _: Lease) -> None:
    await desk.slack.chat.delete(job.channel, job.ts)


async def delete_doubles(desk: Desk, job: work.DeleteDoubles, _: Lease) -> None:
    await desk.keep_one(job.channel, job.name, job.thread)


async def publish_home(desk: Desk, job: work.PublishHome, _: Lease) -> None:
    """Only Slack knows which channels a person is in now, so it is asked each time."""
    names = await desk.slack.directory.channels_of(job.person)
    channels = [await desk.store.channel(id) for id in await desk.store.channels() if id in names]
    shoots = sorted((channel.shoot for channel in channels if channel.shoot), key=lambda shoot: -shoot.started)
    rows = [
        (
            names[shoot.channel],
            shoot,
            [] if shoot.is_closed(time.time()) else todo(shoot, await desk.results.judged(shoot, job.person)),
        )
        for shoot in shoots
    ]
    await desk.slack.chat.publish_home(job.person, payload(guide.home(desk.site, rows)))
