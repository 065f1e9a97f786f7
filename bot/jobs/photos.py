"""Turns a person's upload into shots."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import replace

from bot.jobs.desk import Desk
from bot.shoot import photos
from bot.shoot.codec import encode
from bot.shoot.errors import UserError
from bot.shoot.photos import File, Naming, Upload
from bot.slack.errors import Gone
from bot.store import work
from bot.store.change import DAY, Change, Repeat, until_fresh
from bot.store.outbox import Lease
from bot.views import guide, notices
from bot.views.blocks import View, payload


async def take(desk: Desk, job: work.TakePhotos, _: Lease) -> None:
    upload = replace(job.upload, files=tuple([await _described(desk, file) for file in job.upload.files]))

    async def attempt() -> None:
        change = await desk.store.begin(job.channel)
        if await desk.store.recall(job.channel, f"deleted:{upload.ts}"):
            return
        # With the caption, so that editing it to name the item works.
        change.once(f"upload:{upload.ts}:{hashlib.sha256(upload.caption.encode()).hexdigest()[:8]}", days=31)
        for view in filter(None, await asyncio.to_thread(_file, desk, change, upload)):
            change.mark(work.Tell(job.channel, upload.person, payload(view), upload.thread))
        await desk.store.commit(change)

    with suppress(Repeat):
        await until_fresh(attempt)


async def _described(desk: Desk, file: File) -> File:
    with suppress(Gone):
        return file if file.name and file.link else await desk.slack.files.describe(file.id)
    return file


def _file(desk: Desk, change: Change, upload: Upload) -> list[View]:
    """Returns what to tell the person."""
    channel = change.channel
    home = channel.place(upload.thread)
    shoot = home.shoot if home else channel.shoot
    taken = {place.ballot.photo.file for place in channel.shots_from(upload.ts) if place.ballot.photo}
    pictures = [file for file in upload.files if (file.is_photo or file.is_raw) and file.id not in taken]
    is_card = channel.place(upload.ts) and not taken
    if not shoot or not pictures or is_card:
        return []
    caption = Naming((home.item.number,), sure=True) if home else photos.in_caption(shoot, upload.caption)
    namings = {file: caption if home else photos.naming(shoot, caption, file) for file in pictures}
    if not any(naming.items for naming in namings.values()):
        return []
    try:
        photos.check(shoot, upload)
    except UserError as problem:
        return [guide.error(desk.site, problem)]
    groups: dict[Naming, list[File]] = {}
    for file in filter(lambda file: file.is_photo, pictures):
        groups.setdefault(namings[file], []).append(file)
    unnamed = groups.pop(Naming(), [])

    made: dict[int, int] = {}
    pickers = []
    for naming, files in groups.items():
        if naming.sure:
            shoot = photos.with_shots(shoot, upload, files, naming.items[0])
            made[naming.items[0]] = len(files)
        else:
            change.remember(f"upload:{upload.ts}", encode(upload), 7 * DAY)
            pickers.append(notices.picker(shoot, upload.ts, files, [shoot.items[number] for number in naming.items]))
    if made:
        change.save(channel.with_shoot(shoot))
    skipped = [file for file in upload.files if not file.is_photo]
    # In the item's own thread, the shots that appear say it all.
    return [notices.filed(desk.site, shoot, {} if home else made, skipped, unnamed), *pickers]
