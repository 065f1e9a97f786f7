"""Makes the pictures of an imported sheet its items' photos."""

import asyncio
import re
from dataclasses import replace

from bot.jobs.context import JobContext
from bot.sheets.read.pictures import Picture, read_pictures
from bot.shoot.ballots import Photo
from bot.shoot.errors import UserError
from bot.shoot.model import Channel, Item
from bot.slack.errors import Gone, NoUploads, Throttled, Unavailable
from bot.store import expiring
from bot.store.change import until_fresh
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import imports
from bot.views.blocks import View, payload

_A_TURN = 12  # pictures, after which another channel's go
_TRIES = 5
_RECORDED_WITHIN = 3600  # seconds from an upload's start, which is far past its time-outs


async def upload(context: JobContext, job: jobs.UploadPictures, lease: Lease) -> None:
    """Takes the first few, and leaves a job for the rest."""
    numbers = list(job.pictures)
    coming = expiring.PICTURES_COMING.at(job.channel, job.shoot)
    try:
        unreadable = job.unreadable + await _upload_some(context, job, numbers[:_A_TURN])
    except Throttled:
        raise
    except (Gone, UserError, NoUploads, Unavailable) as trouble:
        if isinstance(trouble, Unavailable) and lease.failures < _TRIES:
            raise
        await context.store.write(coming, ())
        missing = await _waiting(context, job, [*job.unreadable, *numbers])
        await _tell(context, job, imports.pictures_missing(missing, _cause(trouble)))
        return
    await context.store.write(coming, tuple(numbers[_A_TURN:]))
    if rest := {number: job.pictures[number] for number in numbers[_A_TURN:]}:
        await context.store.enqueue(replace(job, pictures=rest, unreadable=unreadable))
    else:
        missing = await _waiting(context, job, list(unreadable))
        await _tell(context, job, imports.pictures_missing(missing, "damaged"))


def _cause(trouble: Exception) -> imports.PictureTrouble:
    if isinstance(trouble, NoUploads):
        return "refused"
    return "failed" if isinstance(trouble, Unavailable) else "gone"


async def _upload_some(
    context: JobContext, job: jobs.UploadPictures, numbers: list[int]
) -> tuple[int, ...]:
    """Returns the items whose pictures can't be decoded."""
    items = await _waiting(context, job, numbers)
    if not items:
        return ()
    sheet = await context.slack.files.download_sheet(job.file)
    cells = [job.pictures[item.number] for item in items]
    pictures = await asyncio.to_thread(read_pictures, sheet, cells)
    unreadable = []
    for item, cell in zip(items, cells, strict=True):
        if cell in pictures:
            photo = await _uploaded(context, job, item, pictures[cell])
            await _record(context, job, item.number, photo)
        else:
            unreadable.append(item.number)
    return tuple(unreadable)


async def _uploaded(
    context: JobContext, job: jobs.UploadPictures, item: Item, picture: Picture
) -> Photo:
    """Unless the item comes to have the file, it is deleted, whatever becomes of the job."""

    async def delete_later(file: str) -> None:
        deletion = jobs.DeleteUnusedPicture(job.channel, job.shoot, item.number, file)
        await context.store.enqueue(deletion, _RECORDED_WITHIN)

    stem = re.sub(r"[^\w-]+", "_", item.shown_code or item.title)[:60]
    name = f"{stem}.{picture.extension}"
    files = context.slack.files
    id = await files.upload(name, picture.data, alt=item.title, on_id=delete_later)
    file = await files.until_processed(id)
    return Photo(
        id,
        name,
        file.link,
        source="",
        thread="",
        by=job.person,
        inline=True,
        thumbnail=file.thumbnail,
        from_sheet=True,
    )


async def _record(context: JobContext, job: jobs.UploadPictures, number: int, photo: Photo) -> None:
    async def attempt() -> None:
        change = await context.store.begin(job.channel)
        for item in await _waiting_in(context, job, change.channel, [number]):
            shoot = change.channel.shoots[job.shoot].with_items([replace(item, photo=photo)])
            change.save(change.channel.with_shoot(shoot))
            await context.store.commit(change)

    await until_fresh(attempt)


async def _waiting(context: JobContext, job: jobs.UploadPictures, numbers: list[int]) -> list[Item]:
    return await _waiting_in(context, job, await context.store.channel(job.channel), numbers)


async def _waiting_in(
    context: JobContext, job: jobs.UploadPictures, channel: Channel, numbers: list[int]
) -> list[Item]:
    """Those of the items that have no photo yet. None once the import is undone or erased."""
    shoot = channel.shoots.get(job.shoot)
    if not shoot or await context.store.read(expiring.IMPORT_UNDONE.at(job.channel, job.id)):
        return []
    items = (shoot.items.get(number) for number in numbers)
    return [item for item in items if item and not item.photo]


async def _tell(context: JobContext, job: jobs.UploadPictures, view: View) -> None:
    if view:
        reply = jobs.SendPrivateReply(job.channel, job.person, payload(view), job.thread)
        await context.store.enqueue(reply)


async def delete_unused(context: JobContext, job: jobs.DeleteUnusedPicture, _: Lease) -> None:
    shoot = await context.store.shoot(job.channel, job.shoot)
    item = shoot.items.get(job.item) if shoot else None
    is_used = item and item.photo and item.photo.file == job.file
    if not is_used:
        deletion = jobs.DeleteFile(job.channel, job.shoot, job.item, job.file, shared=False)
        await context.store.enqueue(deletion)
