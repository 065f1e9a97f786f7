"""Importing and exporting. The slow parts are jobs."""

import asyncio
from dataclasses import replace

from bot.listeners.turn import Turn
from bot.shoot import catalogue
from bot.shoot import commands as c
from bot.shoot.codec import decode
from bot.shoot.errors import UserError
from bot.store import work
from bot.views import forms
from bot.views.blocks import View, text


async def begin_import(turn: Turn, command: c.Import) -> View:
    if not command.file and not command.cells:
        instead = UserError("Attach the sheet to the message that mentions me, or paste its cells after import.")
        return await turn.open_form(forms.import_form(turn.channel.id), instead)
    await turn.require_bot()
    request = turn.request
    turn.change.mark(work.PreviewImport(request.channel, request.id, request.person, request.thread, command))
    return text("Reading the sheet…")


async def answer_import(turn: Turn, command: c.AnswerImport) -> View:
    draft = await _draft(turn, command.draft)
    columns = draft.source.columns | {draft.role: draft.headers[command.choice]}
    return await begin_import(turn, replace(draft.source, columns=columns))


async def confirm_import(turn: Turn, command: c.ConfirmImport) -> View:
    draft = await _draft(turn, command.draft)
    await turn.prepare_to_add()
    before = turn.shoot
    merge = await asyncio.to_thread(catalogue.merge, before, draft.entries, turn.person, update=True)
    await turn.require_say_over(*(it.by for it in merge.updated))
    if any(it.prior for it in merge.added) or any(it.prior != before.items[it.number].prior for it in merge.updated):
        await turn.require_owner("set priors")
    dropped = [it for it in merge.updated if before.items[it.number].mistake]
    turn.save(merge.shoot)
    fresh = tuple(it.number for it in merge.added + dropped)
    inverse = [c.Describe({it.number: before.items[it.number].entry for it in merge.updated})] if merge.updated else []
    turn.record("import", *inverse, *([c.Drop(fresh, mistake=True)] if fresh else []))
    return forms.imported(turn.shoot, merge)


async def export(turn: Turn, command: c.Export) -> View:
    turn.change.mark(work.SendExport(turn.channel.id, turn.request.id, turn.shoot.number, turn.person, command))
    return text("I am sending you the file in a direct message.")


async def _draft(turn: Turn, id: str) -> c.Draft:
    if not (raw := await turn.services.store.recall(turn.channel.id, f"draft:{turn.person}:{id}")):
        raise UserError("That preview has expired.", "import", runnable=True)
    return decode(c.Draft, raw)
