"""Previews an import."""

import asyncio
import time
from dataclasses import replace

from bot.jobs.context import JobContext
from bot.sheets.read.columns import AmbiguousColumns
from bot.sheets.read.line_sheet import read_line_sheet
from bot.shoot import catalogue
from bot.shoot.commands.sheets import Draft, OpenWithGoal
from bot.shoot.errors import UserError
from bot.shoot.matching import Question
from bot.shoot.parsing import wishes
from bot.slack.errors import Gone
from bot.store import expiring
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.views import guide, imports
from bot.views.blocks import View, payload, text


async def preview(context: JobContext, job: jobs.PreviewImport, _: Lease) -> None:
    try:
        view = await _preview(context, job)
    except Gone:
        view = text("That file is deleted, or I am not allowed to read it.")
    except UserError as problem:
        view = guide.error(context.links, problem)
        if job.source.columns:
            await _keep_draft(context, job, Draft(replace(job.source, columns={}, answers={})))
            view += imports.reset_columns(job.id)
    reply = jobs.SendPrivateReply(job.channel, job.person, payload(view), job.thread)
    await context.store.enqueue(reply)


async def _preview(context: JobContext, job: jobs.PreviewImport) -> View:
    source = job.source
    if source.file:
        data = await context.slack.files.download_sheet(source.file)
    else:
        data = source.cells.encode()
    try:
        sheet = await asyncio.to_thread(read_line_sheet, data, source.columns)
    except AmbiguousColumns as question:
        draft = Draft(source, role=question.role, headers=question.candidates)
        view = imports.ask_column(job.id, str(question), question.candidates)
    else:
        channel = await context.store.channel(job.channel)
        shoot = channel.shoot or catalogue.next_shoot(channel, job.person, 0)
        merge = await asyncio.to_thread(
            catalogue.merge, shoot, sheet.entries, job.person, update=True, answers=source.answers
        )
        if merge.questions:
            asked = _next_questions(merge.questions)
            draft = Draft(source, questions={each.index: each.resembles.number for each in asked})
            view = imports.ask_match(job.id, asked)
        else:
            draft = Draft(
                source,
                sheet.entries,
                headers=sheet.labels,
                digest=merge.digest,
                pictures=sheet.pictures,
                goal=await _goal(context, job),
            )
            pictures = imports.about_pictures(merge, sheet.pictures, sheet.pictures_left_out)
            skipped = [(skip.row, skip.reason) for skip in sheet.skipped]
            view = imports.preview(job.id, merge, pictures, sheet.columns, skipped, sheet.notes)
    await _keep_draft(context, job, draft)
    return view


async def _goal(context: JobContext, job: jobs.PreviewImport) -> OpenWithGoal | None:
    caption = job.source.caption
    if not caption:
        return None
    picks = wishes.picks_asked(caption)
    person = await context.slack.directory.person(job.person)
    if not person:  # without their time zone, no time can be read
        return OpenWithGoal(picks)
    zone = person.zone or "UTC"
    closes_at = await asyncio.to_thread(wishes.deadline_asked, caption, zone, time.time())
    return OpenWithGoal(picks, closes_at, zone)


async def _keep_draft(context: JobContext, job: jobs.PreviewImport, draft: Draft) -> None:
    await context.store.write(expiring.IMPORT_DRAFT.at(job.channel, job.person, job.id), draft)


def _next_questions(questions: list[Question]) -> list[Question]:
    """Those about crossed codes go together, as an answer to one alone could cross others."""
    return [question for question in questions if question.by_code] or questions
