"""The two forms, and the preview of an import."""

from collections.abc import Mapping, Sequence
from typing import Any

from slack_sdk.models import blocks as kit
from slack_sdk.models.blocks.block_elements import FileInputElement
from slack_sdk.models.views import View as Modal

from bot.shoot import commands as c
from bot.shoot.catalogue import Merge
from bot.shoot.figures import count
from bot.shoot.model import Item, Shoot
from bot.shoot.text import shorten
from bot.views.blocks import View, bold, button, buttons, note, plain_text, text

_EXAMPLES = 5


def add_form(channel: str) -> dict[str, Any]:
    names = kit.PlainTextInputElement(action_id="value", multiline=True, placeholder=plain_text("Logo A"))
    return _form(
        "add",
        "Add items",
        "Add",
        channel,
        kit.InputBlock(block_id="names", label="One item a line", element=names),
    )


def import_form(channel: str) -> dict[str, Any]:
    file = FileInputElement(action_id="value", max_files=1)
    cells = kit.PlainTextInputElement(action_id="value", multiline=True)
    return _form(
        "import",
        "Import a line sheet",
        "Preview",
        channel,
        kit.InputBlock(block_id="file", label="A CSV, TSV, XLSX, XLS or ODS file", element=file, optional=True),
        kit.InputBlock(block_id="cells", label="Or paste cells", element=cells, optional=True),
    )


def _form(name: str, title: str, submit: str, channel: str, *inputs: kit.InputBlock) -> dict[str, Any]:
    form = Modal(type="modal", callback_id=name, title=title, submit=submit, blocks=inputs, private_metadata=channel)
    return form.to_dict()


def preview(
    draft: str,
    merge: Merge,
    columns: Mapping[str, str],
    skipped: Sequence[tuple[int, str]],
    notes: Sequence[str],
) -> View:
    total = len(merge.added) + len(merge.updated) + len(merge.unchanged)
    reasons: dict[str, list[int]] = {}
    for row, reason in skipped:
        reasons.setdefault(reason, []).append(row)
    skips = [f"Skipped {_rows(rows)}: {shorten(reason, 200)}" for reason, rows in list(reasons.items())[:8]]
    if others := sum(map(len, list(reasons.values())[8:])):
        skips.append(f"… and {count(others, 'more row')}")
    view = text(
        [bold(f"{count(total, 'item')} found."), " Nothing is saved until you confirm."],
        "Columns: " + ", ".join(f"{role} from “{shorten(header, 40)}”" for role, header in columns.items())
        if columns
        else None,
        _sample("New", merge.added),
        _sample("Updated", merge.updated),
        f"Already here and unchanged: {len(merge.unchanged):,}" if merge.unchanged else None,
        _sample("Dropped, and staying so", [item for item in merge.updated + merge.unchanged if item.dropped]),
        _sample("In the shoot but not in this sheet, and kept", merge.absent),
        *skips,
    ) + note(*notes)
    return view + buttons(
        button(f"Import {count(total, 'item')}", c.ConfirmImport(draft), replace=True, primary=True),
        button("Cancel", c.Dismiss(), replace=True),
    )


def ask_column(draft: str, question: str, headers: Sequence[str]) -> View:
    choices = (
        button(header or "(no header)", c.AnswerImport(draft, n), replace=True) for n, header in enumerate(headers[:24])
    )
    return text(shorten(question, 1000)) + buttons(*choices, button("Cancel", c.Dismiss(), replace=True))


def imported(shoot: Shoot, merge: Merge) -> View:
    words = f"Imported: {len(merge.added):,} new, {len(merge.updated):,} updated."
    return text(
        [bold(words), " An item gets its card when it is opened, or with its first photo or typed vote."]
    ) + buttons(button("Open all", c.Open(), shoot), button("List", c.ListItems(), shoot))


def _sample(what: str, items: Sequence[Item]) -> str:
    names = ", ".join(item.label + (f" [{shorten(item.code, 30)}]" if item.code else "") for item in items[:_EXAMPLES])
    return f"{what} ({len(items):,}): {names}{' …' if len(items) > _EXAMPLES else ''}" if items else ""


def _rows(rows: Sequence[int]) -> str:
    more = f" and {len(rows) - _EXAMPLES:,} more" if len(rows) > _EXAMPLES else ""
    return f"row{'s' if len(rows) > 1 else ''} {', '.join(map(str, rows[:_EXAMPLES]))}{more}"
