"""Turns a person's upload into shots, and keeps an item's best one as its cover."""

import asyncio
import hashlib
import time
from contextlib import suppress
from dataclasses import replace

from bot.jobs.context import JobContext, RunLater
from bot.shoot import filing
from bot.shoot.ballots import Card
from bot.shoot.errors import UserError
from bot.shoot.parsing import grammar
from bot.shoot.photos import Upload
from bot.store import expiring
from bot.store.change import Change, Repeat, until_fresh
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import guide, uploads
from bot.views.blocks import View, payload

_RECORDED_WITHIN = 300  # seconds from a card's post, even if its worker was killed


async def take(context: JobContext, job: jobs.FileUpload, _: Lease) -> None:
    if await _awaits_card(context, job.channel, job.upload):
        raise RunLater(2 * context.slack.api.interval("chat.postMessage"))
    await take_upload(context, job.channel, job.upload)


async def _awaits_card(context: JobContext, id: str, upload: Upload) -> bool:
    """Whether its thread may be that of a card which is posted, and not yet recorded."""
    if not upload.thread or time.time() - float(upload.thread) > _RECORDED_WITHIN:
        return False
    channel = await context.store.channel(id)
    cards_are_owed = any(isinstance(ref.ballot, Card) for ref in channel.wanted)
    return cards_are_owed and not channel.ballot_at(upload.thread)


async def take_upload(context: JobContext, channel: str, upload: Upload) -> int:
    """Returns how many shots it filed. Given the same upload again, it does nothing."""
    if grammar.makes_items(upload) or await _awaits_card(context, channel, upload):
        return 0
    upload = await context.slack.described(upload)

    async def attempt() -> int:
        change = await context.store.begin(channel)
        if await context.store.read(expiring.UPLOAD_DELETED.at(channel, upload.ts)):
            return 0
        change.unless_ignored(upload.person, upload.ts)
        change.once(expiring.UPLOAD_FILED.at(channel, upload.ts, _version(upload)))
        shots, views = await asyncio.to_thread(_file, context, change, upload)
        for view in filter(None, views):
            reply = jobs.SendPrivateReply(channel, upload.person, payload(view), upload.thread)
            change.enqueue(reply)
        await context.store.commit(change)
        return shots

    with suppress(Repeat):
        return await until_fresh(attempt)
    return 0


def _version(upload: Upload) -> str:
    """Differs after each edit, as a new caption may name another item."""
    caption = f"{upload.caption}{upload.edited or ''}"
    return hashlib.sha256(caption.encode()).hexdigest()[:8]


def _file(context: JobContext, change: Change, upload: Upload) -> tuple[int, list[View]]:
    """Returns how many shots it filed, and what to tell the person."""
    try:
        filed = filing.file_upload(change.channel, upload, time.time())
    except UserError as problem:
        return 0, [guide.error(context.links, problem)]
    if not filed:
        return 0, []
    shoot = filed.shoot
    if filed.shots:
        change.save(change.channel.with_shoot(shoot))
    questions = filed.unsure | ({(): filed.unnamed} if filed.unnamed else {})
    if questions:
        change.write(expiring.UNSURE_UPLOAD.at(shoot.channel, upload.ts), upload)
    views = [uploads.filed(context.links, filed, upload.ts)]
    for candidates, files in questions.items():
        views.append(uploads.which_item(shoot, upload, files, candidates))
    return filed.shots.total(), views


async def choose_cover(context: JobContext, job: jobs.ChooseCover, _: Lease) -> None:
    async def attempt() -> None:
        change = await context.store.begin(job.channel)
        shoot = change.channel.shoots.get(job.shoot)
        if not shoot:
            return
        item = shoot.items[job.item]
        best = (await context.results.shots(shoot, item)).best
        chosen = replace(item, best_shot=best.key if best else "")
        if chosen != item:
            change.save(change.channel.with_shoot(shoot.with_items([chosen])))
            await context.store.commit(change)

    await until_fresh(attempt)
