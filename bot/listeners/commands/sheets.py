"""Importing and exporting. The slow parts are jobs."""

import asyncio
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Answer, Topic, WithoutShoot, handles
from bot.shoot import catalogue, rounds
from bot.shoot.commands.base import Command
from bot.shoot.commands.deciding import Pick
from bot.shoot.commands.items import EditItems, Open, UndoAdd
from bot.shoot.commands.sheets import (
    AnswerColumn,
    AnswerMatch,
    ChangeColumn,
    ChangeColumns,
    ConfirmImport,
    Draft,
    Export,
    Import,
    OpenWithGoal,
    PreviewDraft,
    ShowShortlist,
    UndoPictures,
)
from bot.shoot.commands.shoots import Close
from bot.shoot.entries import Cell, Entry
from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.store import expiring
from bot.store.outbox import jobs
from bot.views import forms, imports, picks
from bot.views.blocks import View, text


@handles(Import, Topic.ITEMS, {"import": "reads a line sheet"}, without_shoot=WithoutShoot.GO_AHEAD)
async def begin_import(context: CommandContext, command: Import) -> View:
    if not command.file and not command.cells:
        instead = UserError(
            "Attach the sheet to the message that mentions me, or paste its cells after import."
        )
        return await context.open_form(forms.import_form(context.channel.id), instead)
    await context.require_bot()
    request = context.request
    context.change.enqueue(
        jobs.PreviewImport(request.channel, request.id, request.person, request.thread, command)
    )
    return text("Reading the sheet…") if command.file else []  # cells would overtake the notice


@handles(AnswerColumn, without_shoot=WithoutShoot.GO_AHEAD)
async def answer_column(context: CommandContext, command: AnswerColumn) -> Answer:
    draft = await _draft(context, command.draft)
    header = "" if command.choice is None else draft.headers[command.choice]
    columns = draft.source.columns | {command.role or draft.role: header}
    # Other columns make other entries, to which the answers about matches do not apply.
    return await context.run(replace(draft.source, columns=columns, answers={}))


@handles(ChangeColumns, without_shoot=WithoutShoot.GO_AHEAD)
async def change_columns(_: CommandContext, command: ChangeColumns) -> View:
    return imports.offer_roles(command.draft)


@handles(ChangeColumn, without_shoot=WithoutShoot.GO_AHEAD)
async def change_column(context: CommandContext, command: ChangeColumn) -> View:
    draft = await _draft(context, command.draft)
    return imports.offer_columns(command, draft.headers)


@handles(PreviewDraft, without_shoot=WithoutShoot.GO_AHEAD)
async def preview_draft(context: CommandContext, command: PreviewDraft) -> Answer:
    draft = await _draft(context, command.draft)
    return await context.run(draft.source)


@handles(AnswerMatch, without_shoot=WithoutShoot.GO_AHEAD)
async def answer_match(context: CommandContext, command: AnswerMatch) -> Answer:
    draft = await _draft(context, command.draft)
    asked = list(draft.questions.items())
    answered = asked if command.for_all else asked[:1]
    answers = {index: item if command.same else 0 for index, item in answered}
    return await context.run(replace(draft.source, answers=draft.source.answers | answers))


@handles(ConfirmImport, without_shoot=WithoutShoot.GO_AHEAD)
async def confirm_import(context: CommandContext, command: ConfirmImport) -> View:
    draft = await _draft(context, command.draft)
    imported = expiring.DRAFT_IMPORTED.at(context.channel.id, command.draft)
    if await context.services.store.read(imported):
        return text("That sheet is imported already.")
    before = context.channel.shoot or catalogue.next_shoot(context.channel, context.person, 0)
    merge = await _merge(context, before, draft)
    if merge.digest != draft.digest:
        await context.run(replace(draft.source, answers={}))
        return text(
            "The shoot has changed since that preview, so nothing was imported. "
            "Here comes a new one."
        )
    await context.prepare_to_add()
    pictures = merge.wanting(draft.pictures)
    pictured = [item for item in merge.unchanged if item.number in pictures]
    await context.require_say_over(*(item.by for item in merge.updated + pictured))
    changes = _changed_fields(merge)
    if any(item.prior for item in merge.added) or any("prior" in fields for fields in changes):
        await context.require_owner("set priors")
    revived = [item for item in merge.updated if before.items[item.number].add_undone]
    if merge.added or merge.updated:
        shoot = context.shoot.with_items(merge.added + merge.updated)
        context.save(rounds.with_brought_back(shoot, revived))
    context.change.once(imported)
    inverse: list[Command] = [EditItems(entries, fields) for fields, entries in changes.items()]
    if pictures:
        _upload_pictures(context, command.draft, draft.source.file, pictures)
        inverse.insert(0, UndoPictures(command.draft, tuple(pictures)))
    if fresh := tuple(item.number for item in merge.added + revived):
        inverse.append(UndoAdd(fresh))
    context.undo_with("import", *inverse)
    goal = await _within_reach(context, draft.goal)
    return imports.imported(context.shoot, merge, len(pictures), goal, context.request.at)


def _upload_pictures(
    context: CommandContext, draft: str, file: str, pictures: dict[int, Cell]
) -> None:
    request = context.request
    job = jobs.UploadPictures(
        request.channel, draft, context.shoot.number, request.person, request.thread, file, pictures
    )
    context.change.enqueue(job)
    context.change.write(expiring.PICTURES_COMING.at(*context.shoot.address), tuple(pictures))


@handles(UndoPictures)
async def undo_pictures(context: CommandContext, command: UndoPictures) -> View:
    shoot = context.shoot
    bare = []
    for number in command.items:
        item = shoot.items[number]
        if item.photo and item.photo.from_sheet:
            bare.append(replace(item, photo=None))
            context.change.enqueue(
                jobs.DeleteUnusedPicture(*shoot.address, number, item.photo.file)
            )
    await context.require_say_over(*(item.by for item in bare))
    context.change.write(expiring.IMPORT_UNDONE.at(shoot.channel, command.draft), True)
    context.save(shoot.with_items(bare))  # even for none, so that an upload under way looks again
    return text("The sheet's pictures are taken off.")


async def _within_reach(context: CommandContext, goal: OpenWithGoal | None) -> OpenWithGoal | None:
    """As much of it as this person can still set."""
    if not goal:
        return None
    picks = goal.picks if goal.picks < len(context.shoot.in_round) else 0
    closes_at = goal.closes_at if goal.closes_at > context.request.at else 0
    if (picks or closes_at) and await context.is_owner():
        return replace(goal, picks=picks, closes_at=closes_at)
    return None


@handles(OpenWithGoal, owners_only=True)
async def open_with_goal(context: CommandContext, goal: OpenWithGoal) -> View:
    if 0 < goal.closes_at <= context.request.at:
        raise UserError("That time has passed, so nothing was done.", "open all", runnable=True)
    await context.run(Open())
    settings: dict[str, Command] = {}
    if goal.picks:
        settings["number to pick"] = Pick(goal.picks, context.shoot.cap)
    if goal.closes_at:
        settings["closing time"] = Close(zone=goal.zone, moment=goal.closes_at)
    inverse: list[Command] = []
    for setting in settings.values():
        await context.run(setting)
        inverse += context.inverse
    if inverse:
        context.undo_with(" and ".join(settings), *inverse)
    return imports.opened(context.shoot, goal)


async def _merge(context: CommandContext, shoot: Shoot, draft: Draft) -> catalogue.Merge:
    answers = draft.source.answers
    return await asyncio.to_thread(
        catalogue.merge, shoot, draft.entries, context.person, update=True, answers=answers
    )


def _changed_fields(merge: catalogue.Merge) -> dict[tuple[str, ...], dict[int, Entry]]:
    """The updated items as they were, grouped by which of their fields change."""
    groups: dict[tuple[str, ...], dict[int, Entry]] = {}
    for item in merge.updated:
        old = merge.before.items[item.number].entry
        if fields := old.differences(item.entry):
            groups.setdefault(fields, {})[item.number] = old
    return groups


@handles(ShowShortlist, Topic.DECIDING, {"shortlist": "shows the confirmed shortlist"})
async def show_shortlist(context: CommandContext, _: ShowShortlist) -> View:
    if not context.shoot.shortlist.items:
        raise UserError("No shortlist is confirmed yet.", "pick", runnable=True)
    return picks.shortlist(context.links, context.shoot)


@handles(
    Export,
    Topic.RUNNING,
    {
        "export": "sends you the results; export votes, every vote",
        "export pdf": "sends the picks as pages for a client",
        "export selects": "lists the files to retouch; export shots, every photo",
    },
    owners_only=True,
    for_polls=True,
)
async def export(context: CommandContext, command: Export) -> View:
    request = context.request
    job = jobs.SendExport(
        context.channel.id, request.id, context.shoot.number, context.person, command
    )
    context.change.enqueue(job)
    return text("I am sending you the file in a direct message.")


async def _draft(context: CommandContext, id: str) -> Draft:
    key = expiring.IMPORT_DRAFT.at(context.channel.id, context.person, id)
    draft = await context.services.store.read(key)
    if not draft:
        raise UserError("That preview has expired.", "import", runnable=True)
    return draft
