"""Sends an export in a direct message."""

import re
import time
from zoneinfo import ZoneInfo

from bot.exports import files
from bot.jobs.context import JobContext
from bot.shoot.commands.sheets import SELECTS, Export
from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.slack.errors import NoUploads
from bot.store import expiring
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import exports
from bot.views.blocks import View, payload, text

Delivery = tuple[View, dict[str, bytes]]  # a message, and the files that follow it by name


async def send(context: JobContext, job: jobs.SendExport, _: Lease) -> None:
    shoot = await context.store.shoot(job.channel, job.shoot)
    if not shoot:
        return
    try:
        if job.export == SELECTS:
            message, attached = await _selects(context, shoot)
        else:
            message, attached = await _file(context, shoot, job.export, job.person)
        conversation = await _introduce(context, job, message)
        for name, data in attached.items():
            await context.slack.files.upload(name, data, channel=conversation)
    except NoUploads:
        await context.slack.chat.direct(job.person, payload(exports.no_uploads()))
    except UserError as refusal:
        apology = text(f"I could not send the file. {refusal}")
        await context.slack.chat.direct(job.person, payload(apology))


async def _file(context: JobContext, shoot: Shoot, export: Export, person: str) -> Delivery:
    names = await _voters_names(context, shoot) if export.votes else {}
    is_pdf = export.format == "pdf"
    zone = await _zone(context, person) if is_pdf else None
    fetch = context.slack.thumbnails.fetch
    k = await _top_k(context, shoot)
    file = await files.export_file(
        context.results, shoot, export, k, names=names, fetch=fetch, zone=zone
    )
    subject = "result" if is_pdf and shoot.is_poll else export.subject
    message = exports.introduction(shoot, subject, file.notes)
    return message, {_file_name(shoot, subject, export.format): file.data}


async def _zone(context: JobContext, id: str) -> ZoneInfo | None:
    person = await context.slack.directory.person(id)
    return ZoneInfo(person.zone) if person and person.zone else None


async def _top_k(context: JobContext, shoot: Shoot) -> int:
    """Under a cap, how many are picked can depend on the categories."""
    if shoot.cap:
        standings = await context.results.standings(shoot)
        return standings.target
    return shoot.target or 8


async def _selects(context: JobContext, shoot: Shoot) -> Delivery:
    selects = await files.selects(context.results, shoot)
    attached = {}
    if selects.names:
        attached[_file_name(shoot, "selects", "txt")] = selects.lines.encode()
    if not exports.search_fits(selects):
        attached[_file_name(shoot, "selects search", "txt")] = selects.search.encode()
    return exports.selects(context.links, shoot, selects, time.time()), attached


def _file_name(shoot: Shoot, subject: str, extension: str) -> str:
    stem = re.sub(r"\W+", "-", f"{shoot.title or 'thumbwise'} {subject}").strip("-")
    return f"{stem}.{extension}"


async def _voters_names(context: JobContext, shoot: Shoot) -> dict[str, str]:
    named_rounds = [round for round in range(1, shoot.round + 1) if not shoot.is_blind(round)]
    if not named_rounds:
        return {}
    people = await context.results.people(shoot, named_rounds)
    return {person: await context.slack.directory.name(person) for person in people}


async def _introduce(context: JobContext, job: jobs.SendExport, message: View) -> str:
    """Says once what the file is. Returns the conversation that the file goes in."""
    key = expiring.EXPORT_CONVERSATION.at(job.channel, job.id)
    if conversation := await context.store.read(key):
        return conversation
    conversation = await context.slack.chat.direct(job.person, payload(message))
    await context.store.write(key, conversation)
    return conversation
