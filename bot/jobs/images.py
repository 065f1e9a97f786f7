"""Sends a message with images or photos. If they can't go, the words still do."""

from collections.abc import Awaitable, Callable, Sequence

from bot.jobs.context import JobContext
from bot.slack.errors import BadImage, NoUploads, Unavailable
from bot.store import expiring
from bot.store.outbox.outbox import Lease
from bot.views.blocks import View, image, payload

_TRIES = 2
_LONGEST_ALT_TEXT = 900
_PNG = b"\x89PNG"


async def send(
    context: JobContext,
    lease: Lease,
    name: str,
    drawings: Sequence[Callable[[], bytes]],
    alt: str,
    post: Callable[[View], Awaitable[str]],
) -> str:
    """`post` gets the images' blocks, or none. `name` lets a retry find what it has uploaded."""
    try:
        blocks: View = []
        for index, draw in enumerate(drawings):
            file = await uploaded(context, lease.job.channel, f"{name}:{index}", draw, alt)
            blocks += image(alt, file=file)
        return await post(blocks)
    except (NoUploads, BadImage):
        pass
    except Unavailable:
        if lease.failures < _TRIES:
            raise
    return await post([])


async def post_with_photos(
    context: JobContext, lease: Lease, name: str, view: View, thread: str = ""
) -> tuple[str, bool]:
    """As Posts.post_once. Slack may still be processing a photo, so it gets a few tries."""
    insist = lease.failures < _TRIES and any(part.photo for part in view)
    try:
        message = payload(view, insist=insist)
        return await context.posts.post_once(lease.job.channel, name, message, thread)
    except BadImage as refusal:
        if insist:
            raise Unavailable("chat.postMessage", refusal.code) from None
        raise


async def uploaded(
    context: JobContext, channel: str, name: str, draw: Callable[[], bytes], alt: str
) -> str:
    key = expiring.REPORT_IMAGE.at(channel, name)
    file = await context.store.read(key)
    if not file:
        data = await context.renderer.render(draw)
        file_name = "chart.png" if data.startswith(_PNG) else "contact-sheet.jpg"
        file = await context.slack.files.upload(file_name, data, alt=alt[:_LONGEST_ALT_TEXT])
        await context.store.write(key, file)
    await context.slack.files.until_processed(file)
    return file
