"""The subcommand that takes a line sheet in."""

import time
from typing import BinaryIO

import click

from bot.app import open_context
from bot.cli.common import runs
from bot.settings import Settings
from bot.sheets.read.columns import AmbiguousColumns
from bot.sheets.read.line_sheet import LineSheet, read_line_sheet
from bot.sheets.write.table import entries_table, to_csv
from bot.shoot import catalogue, limits
from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.shoot.results.figures import count
from bot.store.change import Change
from bot.views import imports

_SKIPS_SHOWN = 50


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--channel", metavar="ID", help="The channel whose shoot gets the items.")
@click.option(
    "--dry-run", is_flag=True, help="Print the items as CSV. Needs neither Slack nor Redis."
)
@click.option(
    "--column",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Says which column is which, as in name=Style.",
)
@click.option(
    "--owner",
    metavar="ID",
    help="Who owns the shoot, if this starts one. By default, the channel's creator.",
)
@click.option(
    "--match",
    type=click.Choice(["name", "code"], case_sensitive=False),
    help="What decides where a row resembles one item, and by its code is another or new.",
)
@runs
async def import_sheet(
    file: BinaryIO,
    channel: str | None,
    dry_run: bool,
    column: list[str],
    owner: str | None,
    match: str | None,
) -> None:
    """Add a line sheet's items to a shoot, or correct those that it has."""
    if not dry_run and not channel:
        raise click.UsageError("Give --channel ID, or --dry-run.")
    sheet = _read(file, column)
    if channel and not dry_run:
        await _store(sheet, channel.strip().upper(), owner, match)
    else:
        click.echo(to_csv(entries_table(sheet.entries)), nl=False)


def _read(file: BinaryIO, answers: list[str]) -> LineSheet:
    columns = {}
    for answer in answers:
        if "=" not in answer:
            raise click.UsageError("Write --column as ROLE=HEADER, such as name=Style.")
        role, _, header = answer.partition("=")
        columns[role.strip().lower()] = header
    try:
        sheet = read_line_sheet(file.read(limits.SHEET_BYTES + 1), columns)
    except AmbiguousColumns as question:
        raise UserError(
            f"{question} Say which with --column '{question.role}={question.candidates[0]}'."
        ) from None
    click.echo(_describe(sheet), err=True)
    return sheet


def _describe(sheet: LineSheet) -> str:
    used = "".join(f"; {role} from “{header}”" for role, header in sheet.columns.items())
    skips = [f"Skipped row {skip.row}: {skip.reason}" for skip in sheet.skipped[:_SKIPS_SHOWN]]
    if len(sheet.skipped) > _SKIPS_SHOWN:
        skips.append(f"… and {count(len(sheet.skipped) - _SKIPS_SHOWN, 'more row')}")
    found = f"Found {count(len(sheet.entries), 'item')}{used}"
    pictures = list(sheet.pictures_left_out)
    if sheet.pictures:
        pictures.append(
            f"The command line leaves out the items' {count(len(sheet.pictures), 'picture')}. "
            "To add them, attach the sheet in Slack to a message that mentions the bot."
        )
    return "\n".join([found, *sheet.notes, *pictures, *skips])


def _merge(shoot: Shoot, sheet: LineSheet, by: str, match: str | None) -> catalogue.Merge:
    merge = catalogue.merge(shoot, sheet.entries, by, update=True)
    if not merge.questions or match == "code":
        return merge
    if match == "name":
        answers = {question.index: question.resembles.number for question in merge.questions}
        return catalogue.merge(shoot, sheet.entries, by, update=True, answers=answers)
    lines = [imports.question_line(question) for question in merge.questions[:_SKIPS_SHOWN]]
    raise UserError(
        "Nothing was imported, as it is not clear which item some rows are:\n"
        + "\n".join(lines)
        + "\nWith --match name, each is the item that it resembles. With --match code, it is "
        "the item that has its code, or a new one."
    )


async def _store(sheet: LineSheet, channel: str, owner: str | None, match: str | None) -> None:
    async with open_context(Settings.load(), tool=True) as context:
        directory = context.slack.directory
        if not await directory.can_post(channel):
            raise UserError(
                f"The bot is not in channel {channel}, so nothing was imported. Invite it first."
            )
        by = owner or await directory.creator(channel)
        person = await directory.person(by) if by else None
        zone = person.zone if person else ""

        def decide(change: Change) -> catalogue.Merge:
            shoot = change.channel.shoot or catalogue.next_shoot(change.channel, by, time.time())
            if shoot.is_closed(time.time()):
                raise UserError(
                    "The channel's shoot is closed, so nothing was imported. "
                    "Reopen it or start another."
                )
            merge = _merge(shoot, sheet, by, match)
            change.save(catalogue.begin(change.channel, merge.shoot, zone or "UTC"))
            return merge

        merge = await context.store.update(channel, decide)
    click.echo(
        f"Imported: {len(merge.added):,} new, {len(merge.updated):,} updated, "
        f"{len(merge.unchanged):,} unchanged."
    )


COMMANDS = (import_sheet,)
