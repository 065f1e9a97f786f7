"""The preview of an import, and its questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from slack_sdk.models import blocks as kit

from bot.shoot import limits
from bot.shoot.catalogue import Merge
from bot.shoot.commands.general import Dismiss
from bot.shoot.commands.items import ListItems, Open
from bot.shoot.commands.sheets import (
    AnswerColumn,
    AnswerMatch,
    ChangeColumn,
    ChangeColumns,
    ConfirmImport,
    OpenWithGoal,
    PreviewDraft,
)
from bot.shoot.covers import cover
from bot.shoot.entries import Cell, Entry
from bot.shoot.matching import Question
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import count, first_few, notation
from bot.shoot.schedule import describe
from bot.shoot.text import shorten
from bot.stats.belief import Belief
from bot.views import guide
from bot.views.blocks import Line, View, bold, button, buttons, note, text

_EXAMPLES = 5
_ITEMS_SHOWN = 3
_CHANGES_SHOWN = 10
_COLUMNS_OFFERED = 20
_CHANGEABLE_ROLES = ("name", "code", "category", "image")
_ADDING_PHOTOS = "After importing, post photos here, each named by its item's code or name."

PictureTrouble = Literal["damaged", "gone", "refused", "failed"]
_PICTURE_TROUBLES: dict[PictureTrouble, str] = {
    "damaged": "What the sheet has there is damaged, or too large to read.",
    "gone": "The sheet was deleted, or I can no longer read it. Attach it again for the rest.",
    "refused": "Slack does not let me upload files here.",
    "failed": "Slack kept failing to take the pictures. Import the sheet again for the rest.",
}


def preview(
    draft: str,
    merge: Merge,
    pictures: Sequence[str],
    columns: Mapping[str, str],
    skipped: Sequence[tuple[int, str]],
    notes: Sequence[str],
) -> View:
    total = len(merge.added) + len(merge.updated) + len(merge.unchanged)
    dropped = [item for item in merge.updated + merge.unchanged if item.dropped]
    view = text(
        [bold(f"{count(total, 'item')} found."), " Nothing is saved until you confirm."],
        f"They go into {merge.shoot.title}." if merge.shoot.title else None,
    )
    view += _sample("New", merge.added) + _updates(merge)
    if merge.unchanged:
        view += text(f"Already here and unchanged: {len(merge.unchanged):,}")
    view += _sample("Dropped, and staying so", dropped)
    view += _sample("In the shoot but not in this sheet, and kept", merge.absent)
    view += text(*_skips(skipped)) + text(*pictures)
    choices = buttons(
        button(f"Import {count(total, 'item')}", ConfirmImport(draft), replace=True, primary=True),
        button("Cancel", Dismiss(), replace=True),
        button("Change the columns", ChangeColumns(draft), replace=True),
    )
    return view + note(_columns(columns), *notes) + choices


def about_pictures(
    merge: Merge, pictures: Mapping[int, Cell], left_out: Sequence[str]
) -> list[str]:
    """What becomes of the sheet's pictures, and how to give photos to the items left without."""
    items = [merge.shoot.items[number] for number in merge.numbers]
    wanted = merge.wanting(pictures)
    kept = sum(1 for index in pictures if items[index].photo)
    lines = []
    if wanted:
        lines.append(f"{count(len(pictures), 'picture')} found, to go on the items' cards.")
    if kept:
        lines.append(f"Keeping the photo that is already here: {count(kept, 'item')}.")
    if len(wanted) + kept < len(pictures):
        lines.append(f"An import takes {limits.SHEET_PICTURES}. Import it again for the rest.")
    lines += left_out
    covered = [index in pictures or cover(item) for index, item in enumerate(items)]
    if not lines and not any(covered):
        return [f"No pictures found. {_ADDING_PHOTOS}"]
    if lines and not all(covered):
        bare = [item for item, is_covered in zip(items, covered, strict=True) if not is_covered]
        lines.append(f"No picture for {_numbers(bare)}. {_ADDING_PHOTOS}")
    return lines


def pictures_missing(items: Sequence[Item], trouble: PictureTrouble) -> View:
    if not items:
        return []
    title = bold(f"No picture was added for {_numbers(items)}.")
    return text([title, f" {_PICTURE_TROUBLES[trouble]}"], _ADDING_PHOTOS)


def offer_roles(draft: str) -> View:
    choices = []
    for role in _CHANGEABLE_ROLES:
        choices.append(button(role.capitalize(), ChangeColumn(draft, role), replace=True))
    back = button("Back to the preview", PreviewDraft(draft), replace=True)
    return text("What should come from another column?") + buttons(*choices, back)


def _columns(columns: Mapping[str, str]) -> str:
    if not columns:
        return ""
    sources = [f"{role} from “{shorten(header, 40)}”" for role, header in columns.items()]
    return f"Columns: {', '.join(sources)}."


def _skips(skipped: Sequence[tuple[int, str]]) -> list[str]:
    """A line for each reason that rows were skipped for."""
    rows_by_reason: dict[str, list[int]] = {}
    for row, reason in skipped:
        rows_by_reason.setdefault(reason, []).append(row)
    reasons = list(rows_by_reason.items())
    lines = [f"Skipped {_rows(rows)}: {shorten(reason, 200)}" for reason, rows in reasons[:8]]
    others = sum(len(rows) for _, rows in reasons[8:])
    if others:
        lines.append(f"… and {count(others, 'more row')}")
    return lines


def ask_column(draft: str, question: str, headers: Sequence[str]) -> View:
    choices = []
    for column, header in enumerate(headers[:24]):
        choices.append(button(header or "(no header)", AnswerColumn(draft, column), replace=True))
    cancel = button("Cancel", Dismiss(), replace=True)
    return text(shorten(question, 1000)) + buttons(*choices, cancel)


def offer_columns(change: ChangeColumn, headers: Sequence[str]) -> View:
    """A page of the sheet's columns, to choose the one for a role."""

    def answer(label: str, column: int | None) -> kit.ButtonElement | None:
        return button(label, AnswerColumn(change.draft, column, change.role), replace=True)

    end = min(change.start + _COLUMNS_OFFERED, len(headers))
    columns = [answer(headers[at] or "(no header)", at) for at in range(change.start, end)]
    others = []
    if end < len(headers):
        others.append(button("More columns", replace(change, start=end), replace=True))
    if change.role != "name":
        others.append(answer(f"No {change.role}", None))
    others.append(button("Back to the preview", PreviewDraft(change.draft), replace=True))
    return text(f"Which column holds the {change.role}?") + buttons(*columns) + buttons(*others)


def reset_columns(draft: str) -> View:
    """The way out of a choice of columns that leaves nothing to import."""
    return buttons(button("Reset the columns", PreviewDraft(draft), replace=True))


def ask_match(draft: str, questions: Sequence[Question]) -> View:
    def answer(label: str, *, same: bool, for_all: bool) -> kit.ButtonElement | None:
        return button(label, AnswerMatch(draft, same, for_all), replace=True)

    lines = [question_line(question) for question in questions[:_CHANGES_SHOWN]]
    more = f"… and {len(questions) - len(lines):,} more" if len(questions) > len(lines) else ""
    cancel = button("Cancel", Dismiss(), replace=True)
    if questions[0].by_code:
        title = bold("Codes and names have changed places. Which do the votes stay with?")
        return text([title], *lines, more) + buttons(
            answer("With the names", same=True, for_all=True),
            answer("With the codes", same=False, for_all=True),
            cancel,
        )
    title = bold("Is this a correction, or a new item? A correction keeps the votes.")
    view = text([title], lines[0])
    choices = [
        answer("A correction", same=True, for_all=False),
        answer("A new item", same=False, for_all=False),
    ]
    if len(questions) > 1:
        view += text("After it come:", *lines[1:], more)
        choices.append(answer(f"All {len(questions):,} are corrections", same=True, for_all=True))
        choices.append(answer(f"All {len(questions):,} are new", same=False, for_all=True))
    return view + buttons(*choices, cancel)


def question_line(question: Question) -> str:
    row = _described(question.entry)
    item = question.resembles
    if question.by_code:
        return f"{row} has the name of #{item.number} and the code of {question.by_code.label}"
    return f"#{item.number} {_described(item.entry)} → {row}"


def _described(entry: Entry) -> str:
    colour = f" ({shorten(entry.colour, 30)})" if entry.colour else ""
    code = f" [{shorten(entry.code, 30)}]" if entry.code else ""
    return shorten(entry.name, 60) + colour + code


def _updates(merge: Merge) -> View:
    lines = []
    for item in merge.updated[:_CHANGES_SHOWN]:
        old = merge.before.items[item.number]
        changes = [
            f"{name.replace('_', ' ')} {_value(getattr(old, name))} → {_value(getattr(item, name))}"
            for name in old.entry.differences(item.entry)
        ]
        lines.append(f"{old.label}: {', '.join(changes) or 'added again'}")
    return _listed("Updated, keeping their votes", len(merge.updated), lines)


def _value(value: object) -> str:
    if isinstance(value, Belief):
        return notation(value)
    if isinstance(value, tuple):
        value = ", ".join(value)
    return f"“{shorten(str(value), 60)}”" if value else "none"


def imported(
    shoot: Shoot, merge: Merge, pictures: int, goal: OpenWithGoal | None, now: float
) -> View:
    words = f"Imported: {len(merge.added):,} new, {len(merge.updated):,} updated."
    adding = f" Adding {count(pictures, 'picture')}, about one a second." if pictures else ""
    has_unopened = any(item.card(shoot.round).is_gone for item in shoot.in_round)
    opening: Line = [bold("Open all"), " posts each item in the channel, for everyone to 👍 or 👎."]
    choices = buttons(
        button(_goal_label(goal, now), goal, shoot, primary=True) if goal else None,
        button("Open all", Open(), shoot, primary=not goal) if has_unopened else None,
        button("List", ListItems(), shoot),
    )
    return text([bold(words), adding], opening if has_unopened else None) + choices


def _goal_label(goal: OpenWithGoal, now: float) -> str:
    if not goal.closes_at:
        return f"Open all, to pick {goal.picks}"
    moment = datetime.fromtimestamp(goal.closes_at, ZoneInfo(goal.zone))
    is_today = moment.date() == datetime.fromtimestamp(now, moment.tzinfo).date()
    day = "" if is_today else f"{moment.day} {moment:%b} "
    purpose = f"to pick {goal.picks} by" if goal.picks else "until"
    return f"Open all, {purpose} {day}{moment:%H:%M}"


def opened(shoot: Shoot, goal: OpenWithGoal) -> View:
    posting = sum(item.card(shoot.round).state == "wanted" for item in shoot.in_round)
    closes = datetime.fromtimestamp(goal.closes_at, ZoneInfo(goal.zone))
    view = text(
        f"Posting {count(posting, 'card')}, about one a second." if posting else None,
        f"The aim is to pick {goal.picks} of {len(shoot.in_round):,}." if goal.picks else None,
        f"Voting closes on {describe(closes)}." if goal.closes_at else None,
    )
    return view + guide.once_cards_are_up(shoot)


def _sample(what: str, items: Sequence[Item]) -> View:
    lines = []
    for item in items[:_ITEMS_SHOWN]:
        code = f" [{shorten(item.code, 30)}]" if item.shown_code else ""
        lines.append(item.label + code)
    return _listed(what, len(items), lines)


def _listed(what: str, total: int, lines: Sequence[str]) -> View:
    """A heading, and the first of so many lines."""
    if not total:
        return []
    more = f"… and {total - len(lines):,} more" if total > len(lines) else ""
    return text([bold(f"{what} ({total:,}):")], *lines, more)


def _numbers(items: Sequence[Item]) -> str:
    return first_few([f"#{item.number}" for item in items], _EXAMPLES)


def _rows(rows: Sequence[int]) -> str:
    noun = "rows" if len(rows) > 1 else "row"
    return f"{noun} {first_few([str(row) for row in rows], _EXAMPLES)}"
