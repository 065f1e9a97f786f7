"""The command that each form gives."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.shoot.codec import unpack
from bot.shoot.commands.base import Command
from bot.shoot.commands.choices import AddOptions, StartPoll
from bot.shoot.commands.items import AddItems
from bot.shoot.commands.sheets import Import
from bot.shoot.commands.teams import AddToGroup, GiveReason
from bot.shoot.commands.uploads import AssignPhotos, SplitPhotos
from bot.shoot.entries import checked_name, parse_entries
from bot.shoot.errors import UserError
from bot.shoot.photos import Upload
from bot.shoot.text import tidy, unquote
from bot.slack.incoming import FormSubmission
from bot.views import forms
from bot.views.forms import FieldError, Origin


class Form(NamedTuple):
    """How a form is read, and under which field a refusal is shown."""

    read: Callable[[FormSubmission, Origin], Command]
    error_field: str


def _add(form: FormSubmission, _: Origin) -> Command:
    entries = parse_entries(form.texts["names"])
    if not entries and not form.files:
        raise UserError("Type a name, or choose some photos.")
    return AddItems(entries, _upload(form))


def _poll(form: FormSubmission, _: Origin) -> Command:
    options = parse_entries(form.texts["options"])
    if not options and not form.files:
        raise UserError("Type the options, or choose some photos.")
    return StartPoll(
        checked_name(tidy(form.texts["question"])),
        options,
        most=int(form.texts["most"]),
        blind=form.texts["blind"] == "yes",
        anyone_adds=form.texts["anyone_adds"] == "yes",
        minutes=int(form.texts["minutes"]),
        upload=_upload(form),
    )


def _option(form: FormSubmission, _: Origin) -> Command:
    options = parse_entries(form.texts["options"])
    if not options:
        raise UserError("Type an option.")
    return AddOptions(options)


def _assign(form: FormSubmission, origin: Origin) -> Command:
    command = unpack(Command, origin.command)
    assert isinstance(command, AssignPhotos)
    return replace(command, name=_item_name(form, "item"))


def _split(form: FormSubmission, origin: Origin) -> Command:
    command = unpack(Command, origin.command)
    assert isinstance(command, SplitPhotos)
    first, *later = map(forms.split_field, range(len(command.files)))
    names = [_item_name(form, first)]
    names += [_item_name(form, field) if tidy(form.texts[field]) else "" for field in later]
    return replace(command, names=tuple(names))


def _item_name(form: FormSubmission, field: str) -> str:
    """It keeps its quotes, which insist that it is new."""
    name = tidy(form.texts[field])
    if not unquote(name):
        raise FieldError("Type the item's name, number or code.", field)
    try:
        return checked_name(name)
    except UserError as problem:
        raise FieldError(str(problem), field) from None


def _group(form: FormSubmission, _: Origin) -> Command:
    return AddToGroup(checked_name(tidy(form.texts["name"])), form.people)


def _reason(form: FormSubmission, origin: Origin) -> Command:
    command = unpack(Command, origin.command)
    assert isinstance(command, GiveReason)
    return replace(command, text=checked_name(tidy(form.texts["reason"])))


def _upload(form: FormSubmission) -> Upload | None:
    """Files in a form are in no message."""
    return Upload("", "", form.person, "", form.files) if form.files else None


def _import(form: FormSubmission, _: Origin) -> Command:
    cells = form.texts["cells"]
    if not form.files and not cells.strip():
        raise UserError("Choose a file, or paste some cells.")
    return Import(form.files[0].id if form.files else "", cells)


# By callback_id.
FORMS = {
    forms.ADD: Form(_add, "names"),
    forms.IMPORT: Form(_import, "cells"),
    forms.POLL: Form(_poll, "options"),
    forms.OPTION: Form(_option, "options"),
    forms.ASSIGN: Form(_assign, "item"),
    forms.SPLIT: Form(_split, forms.split_field(0)),
    forms.GROUP: Form(_group, "name"),
    forms.REASON: Form(_reason, "reason"),
}
