"""The forms. Each holds its channel, and any command that it completes, as its metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from slack_sdk.models import blocks as kit
from slack_sdk.models.blocks.block_elements import FileInputElement
from slack_sdk.models.views import View as Modal

from bot.shoot.codec import encode, pack
from bot.shoot.commands.teams import GiveReason
from bot.shoot.commands.uploads import AssignPhotos, SplitPhotos
from bot.shoot.covers import Cover
from bot.shoot.errors import UserError
from bot.shoot.model import AnyBallotRef, Shoot
from bot.shoot.photos import File
from bot.shoot.text import shorten
from bot.views.blocks import beside_cover, link, plain_text, text

# Each form's callback_id.
ADD = "add"
IMPORT = "import"
POLL = "poll"
OPTION = "option"
ASSIGN = "assign"
SPLIT = "split"
GROUP = "group"
REASON = "reason"

_MOST_FILES = 10  # Slack's limit
_CLOSINGS = {
    "0": "When I close it",
    "15": "In 15 minutes",
    "60": "In an hour",
    "240": "In 4 hours",
    "1440": "In a day",
    "10080": "In a week",
}

Form = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """Where a form was opened."""

    channel: str
    shoot: int = 0
    command: str = ""  # packed
    question_url: str = ""  # the response_url of the question that it answers, which then goes


class FieldError(UserError):
    """A refusal that belongs under one of a form's fields."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


def add_form(channel: str) -> Form:
    names = _typed("names", "One item a line", lines=True, optional=True)
    photos = _files("photos", "Photos: an item for each")
    return _form(ADD, "Add items", "Add", Origin(channel), names, photos)


def import_form(channel: str) -> Form:
    file = _files("file", "A CSV, TSV, XLSX, XLS or ODS file", most=1)
    cells = _typed("cells", "Or paste cells", lines=True, optional=True)
    return _form(IMPORT, "Import a line sheet", "Preview", Origin(channel), file, cells)


def poll_form(channel: str, question: str) -> Form:
    return _form(
        POLL,
        "Start a poll",
        "Post",
        Origin(channel),
        _typed("question", "Question", initial=question),
        _typed("options", "One option a line", lines=True, optional=True),
        _files("photos", "Photos: an option for each"),
        _select("most", "Each person picks", {"1": "One", "2": "Two", "3": "Three", "0": "Any"}),
        _select("blind", "Counts", {"no": "Shown", "yes": "Hidden until it closes"}),
        _select("anyone_adds", "Who can add options", {"no": "Only me", "yes": "Anyone"}),
        _select("minutes", "It closes", _CLOSINGS),
    )


def option_form(poll: Shoot) -> Form:
    options = _typed("options", "One option a line", lines=True)
    return _form(OPTION, "Add an option", "Add", Origin(*poll.address), options)


def assign_form(shoot: Shoot, command: AssignPhotos, question_url: str, name: str) -> Form:
    item = _typed("item", "Its name, number or code", initial=name, hint="A new name adds it.")
    origin = Origin(*shoot.address, pack(command), question_url)
    return _form(ASSIGN, "Which item is it?", "Add shots", origin, item)


def split_form(
    shoot: Shoot, command: SplitPhotos, question_url: str, files: Sequence[File], *, shown: bool
) -> Form:
    """A form holds 100 blocks, so an upload of 50 leaves none for an introduction."""
    blocks: list[kit.Block | dict[str, Any]] = []
    for index, file in enumerate(files):
        name = shorten(file.name, 100) or f"picture {index + 1}"
        blocks += [_file_row(file, name, shown=shown), _start_field(index, name)]
    origin = Origin(*shoot.address, pack(command), question_url)
    return _form(SPLIT, "Name each item", "Add shots", origin, *blocks)


def split_field(index: int) -> str:
    return f"item_{index}"


def _start_field(index: int, file_name: str) -> kit.InputBlock:
    field, label = split_field(index), f"Item that starts at {file_name}"
    if index:
        return _typed(field, label, optional=True, placeholder="Still the same item")
    how = "Its name, number or code. A new name adds it. Name each later item at its first shot."
    return _typed(field, label, hint=how)


def _file_row(file: File, name: str, *, shown: bool) -> dict[str, Any]:
    """Its name beside a small picture or, without one, as a link."""
    if shown and file.is_inline:
        (part,) = beside_cover(name, Cover(name, file=file.id))
    else:
        (part,) = text([link(name, file.link) if file.link else name])
    return part.block


def group_form(shoot: Shoot, name: str) -> Form:
    members = kit.UserMultiSelectElement(action_id="value")
    name = name or "client"
    people = kit.InputBlock(block_id="people", label="Who are they?", element=members)
    named = _typed("name", "Show their votes as", initial=name)
    return _form(GROUP, "Name a group of voters", "Save", Origin(*shoot.address), people, named)


def reason_form(ref: AnyBallotRef, command: GiveReason) -> Form:
    words = _typed("reason", f"Your reason on {ref.item.label}")
    return _form(REASON, "Say why", "Save", Origin(*ref.shoot.address, pack(command)), words)


def _typed(
    field: str,
    label: str,
    *,
    lines: bool = False,
    optional: bool = False,
    initial: str = "",
    placeholder: str | None = None,
    hint: str | None = None,
) -> kit.InputBlock:
    box = kit.PlainTextInputElement(
        action_id="value", multiline=lines, initial_value=initial or None, placeholder=placeholder
    )
    return kit.InputBlock(block_id=field, label=label, element=box, optional=optional, hint=hint)


def _files(field: str, label: str, most: int = _MOST_FILES) -> kit.InputBlock:
    files = FileInputElement(action_id="value", max_files=most)
    return kit.InputBlock(block_id=field, label=label, element=files, optional=True)


def _select(field: str, label: str, labels: dict[str, str]) -> kit.InputBlock:
    """The first is chosen to begin with."""
    options = [kit.Option(value=value, text=plain_text(words)) for value, words in labels.items()]
    menu = kit.StaticSelectElement(action_id="value", options=options, initial_option=options[0])
    return kit.InputBlock(block_id=field, label=label, element=menu)


def _form(
    name: str, title: str, submit: str, origin: Origin, *blocks: kit.Block | dict[str, Any]
) -> Form:
    form = Modal(
        type="modal",
        callback_id=name,
        title=title,
        submit=submit,
        blocks=blocks,
        private_metadata=encode(origin),
    )
    return form.to_dict()
