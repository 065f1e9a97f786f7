"""Where a person's photos go."""

from dataclasses import replace
from functools import partial

from bot.listeners.commands import assigning
from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Answer, Topic, WithoutShoot, handles
from bot.shoot import filing, limits, naming
from bot.shoot.commands.base import Command
from bot.shoot.commands.choices import StartPoll
from bot.shoot.commands.items import AddItems, OfferPhotos, UndoAdd, UsePhotos
from bot.shoot.commands.shots import OnSet, ReplaceShots, VoidShot
from bot.shoot.commands.uploads import (
    AssignPhotos,
    DeclinePhotos,
    OfferAgain,
    SplitPhotos,
    UnassignPhotos,
)
from bot.shoot.errors import UserError
from bot.shoot.photos import File, Upload
from bot.shoot.results.figures import count
from bot.shoot.text import shorten, tidy, unformat
from bot.shoot.upload_hints import likely_name
from bot.slack.errors import Refused
from bot.store import expiring
from bot.views import forms, uploads
from bot.views.blocks import View, bold, note, text

_ON_SET_KEPT = 50
_WITHOUT_A_FORM = "Post the photos again in the item's thread."


@handles(OfferPhotos, without_shoot=WithoutShoot.GO_AHEAD)
async def offer(context: CommandContext, command: OfferPhotos) -> View:
    upload = command.upload
    if upload.to_bot and filing.names_an_item(context.channel, upload):
        return []  # they are being filed as shots, and that has its own answer
    if not upload.photos:
        raise UserError("None of those files is a photo or a line sheet that I can read.", "help")
    upload.check_size()
    context.change.write(expiring.UNSURE_UPLOAD.at(context.channel.id, upload.ts), upload)
    return uploads.offer(upload, command.as_one)


@handles(DeclinePhotos, without_shoot=WithoutShoot.GO_AHEAD)
async def decline(_: CommandContext, command: DeclinePhotos) -> View:
    return uploads.declined(command)


@handles(OfferAgain, without_shoot=WithoutShoot.GO_AHEAD)
async def offer_again(context: CommandContext, command: OfferAgain) -> View:
    return uploads.offer(await _upload(context, command.source), command.as_one)


@handles(UsePhotos, without_shoot=WithoutShoot.GO_AHEAD)
async def use_photos(context: CommandContext, command: UsePhotos) -> Answer:
    upload = await _upload(context, command.source)
    if not command.as_poll:
        return await context.run(AddItems(upload=upload))
    question = shorten(tidy(unformat(upload.caption)), limits.NAME_CHARACTERS)
    return await context.run(StartPoll(question, upload=upload))


@handles(AssignPhotos, without_shoot=WithoutShoot.GO_AHEAD)
async def assign(context: CommandContext, command: AssignPhotos) -> View:
    upload = await _own_upload(context, command.source)
    if not command.item and not command.name:
        url = context.request.response_url
        form = forms.assign_form(context.shoot, command, url, likely_name(upload))
        return await context.open_form(form, UserError(_WITHOUT_A_FORM))
    before = context.shoot
    name = f"#{command.item}" if command.item else command.name
    number = await assigning.found_or_added(context, before, name)
    files = upload.in_name_order(command.files)
    return assigning.file_shots(context, before, upload, dict.fromkeys(files, number))


@handles(SplitPhotos, without_shoot=WithoutShoot.GO_AHEAD)
async def split(context: CommandContext, command: SplitPhotos) -> View:
    upload = await _own_upload(context, command.source)
    files = upload.in_name_order(command.files)
    if not command.names:
        return await _open_split_form(context, command, files)
    before = context.shoot
    numbers: list[int] = []
    for index, name in enumerate(command.names):
        try:
            number = await assigning.found_or_added(context, before, name) if name else numbers[-1]
        except UserError as problem:
            raise forms.FieldError(str(problem), forms.split_field(index)) from None
        numbers.append(number)
    return assigning.file_shots(context, before, upload, dict(zip(files, numbers, strict=True)))


async def _open_split_form(
    context: CommandContext, command: SplitPhotos, files: list[File]
) -> View:
    form = partial(forms.split_form, context.shoot, command, context.request.response_url, files)
    instead = UserError(_WITHOUT_A_FORM)
    try:
        return await context.open_form(form(shown=True), instead)
    except Refused:  # Slack has no code of its own for a photo that it won't show in a form
        return await context.open_form(form(shown=False), instead)


@handles(UnassignPhotos)
async def unassign(context: CommandContext, command: UnassignPhotos) -> View:
    await assigning.require_unused(context, command.ballots)
    for key in command.ballots:
        await context.run(VoidShot(key))
    if command.items:
        await context.run(UndoAdd(command.items))
    upload = await _upload(context, command.source)
    shots = context.shoot.shots_from(upload.ts)
    ids = [ref.ballot.photo.file for ref in shots if ref.ballot.key in command.ballots]
    files = upload.in_name_order(ids)
    return uploads.which_item(context.shoot, upload, files, ()) if files else []


@handles(ReplaceShots)
async def replace_shots(context: CommandContext, command: ReplaceShots) -> View:
    inverse: list[Command] = []
    for ref in filing.namesakes(context.shoot, command.source):
        await context.run(VoidShot(ref.ballot.key))
        inverse += context.inverse
    if not inverse:
        return text("There is nothing left to replace.")
    context.undo_with("replacing of shots", *inverse)
    return text(f"Replaced {count(len(inverse), 'earlier shot')}.")


@handles(OnSet, Topic.ITEMS, {"on set 1": "sends the photos that follow to an item; off ends it"})
async def on_set(context: CommandContext, command: OnSet) -> View:
    context.require_open()
    await context.require_bot()
    shoot, now = context.shoot, context.request.at
    view = text("Nothing is on set now.")
    if command.item:
        label = context.item(command.item).label
        view = text([bold(f"On set: {label}."), " Photos that are posted here go to it."])
        view += note(f"This lapses {naming.ON_SET_MINUTES} minutes after its last photo.")
    before = naming.on_set(shoot, now).items
    context.undo_with("change of what is on set", OnSet(before[0] if before else 0))
    context.save(replace(shoot, on_set=(*shoot.on_set[-_ON_SET_KEPT:], (now, command.item))))
    context.announce(view)
    return view


async def _own_upload(context: CommandContext, source: str) -> Upload:
    """One whose photos the person may make shots of now."""
    upload = await _upload(context, source)
    await context.require_say_over(upload.person)
    context.require_open()
    upload.check_size()
    return upload


async def _upload(context: CommandContext, source: str) -> Upload:
    store, channel = context.services.store, context.channel.id
    upload = await store.read(expiring.UNSURE_UPLOAD.at(channel, source))
    if not upload or await store.read(expiring.UPLOAD_DELETED.at(channel, source)):
        raise UserError("That upload is deleted or too old. Post it again.")
    return upload
