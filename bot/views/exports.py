"""What is said beside an exported file."""

from collections.abc import Sequence

from bot.shoot.commands.shoots import Close
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import count
from bot.shoot.results.selects import Selects
from bot.shoot.text import shorten
from bot.views.blocks import Line, Links, View, acting_on, bold, button, buttons, note, styled, text
from bot.views.lists import heading
from bot.views.ranking import SEALED

_LONGEST_SEARCH = 3000
_ITEMS_NAMED = 12
_FILES_NAMED = 40


def introduction(shoot: Shoot, subject: str, notes: Sequence[str] = ()) -> View:
    title = heading(shoot, f"The {subject}", with_round=False)
    return text(title, SEALED if shoot.sealed else None, *notes)


def no_uploads() -> View:
    return text(
        "I could not send the file, as this workspace does not let me upload files. "
        "A Slack admin can allow it, or whoever runs me can export it for you."
    )


def search_fits(selects: Selects) -> bool:
    """Whether a message has room for the line to search with."""
    return len(selects.search) <= _LONGEST_SEARCH


def selects(links: Links, shoot: Shoot, found: Selects, now: float) -> View:
    scope = " from the shortlist" if shoot.shortlisted else ""
    view = introduction(shoot, "selects", [f"{count(len(found.names), 'file')} to retouch{scope}."])
    view += text(*(_file_line(item, name) for item, name in found.files[:_FILES_NAMED]))
    if len(found.files) > _FILES_NAMED:
        rest = len(found.files) - _FILES_NAMED
        view += text(
            [f"And {rest:,} more. ", links.command("selects"), " in the channel lists them."]
        )
    if not search_fits(found):
        view += text("The second file has them on one line, for Lightroom or Capture One.")
    elif found.names:
        view += text("To find them in Lightroom or Capture One, search for any of:")
        view += text([styled(found.search, "code")])
    left_out: list[Line] = [
        [f"{why}: ", *links.items(shoot, items, _ITEMS_NAMED)]
        for why, items in found.left_out.items()
    ]
    view += text([bold("Not on the list")], *left_out) if left_out else []
    if shoot.is_closed(now):
        return view
    closing = note("Voting is still open, so later picks can change the selects.")
    return (
        view + closing + acting_on(shoot.channel, buttons(button("Close voting", Close(), shoot)))
    )


def _file_line(item: Item, name: str) -> Line:
    """Without links, as it is passed on to someone who may not be in the channel."""
    details = (shorten(item.shown_code, 20), shorten(item.title, 60))
    return [bold(shorten(name, 80)), *(f" · {part}" for part in details if part)]
