"""What a client's PDF says. It has no jargon and names no voter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from bot.charts.booklet import LARGE_PHOTO, SMALL_PHOTO, Booklet, Entry, Section, draw_booklet
from bot.charts.photos import Jpeg
from bot.exports.covers import Room
from bot.shoot.errors import UserError
from bot.shoot.model import Item
from bot.shoot.results.figures import count
from bot.shoot.results.handover import Handover, liked
from bot.shoot.results.standings import Standing

_MOST_PICKS = 200
_MOST_IN_TWO_COLUMNS = 4


def check(handover: Handover) -> None:
    if handover.shoot.is_poll and not handover.ranking.rated:
        raise UserError("The poll has no result: nobody has voted, or its counts are still hidden.")
    if not handover.picks and not handover.ranking.rated:
        raise UserError("There are no picks yet: no shortlist is confirmed, and no vote shows.")
    if len(handover.picks) > _MOST_PICKS:
        raise UserError(f"A PDF holds at most {_MOST_PICKS} picks. The spreadsheet has them all.")


def photos_wanted(handover: Handover) -> list[tuple[Item, Room]]:
    large = [(standing.item, LARGE_PHOTO) for standing in handover.picks]
    small = [(standing.item, SMALL_PHOTO) for standing in handover.tied + handover.runners_up]
    return large + small


def write(
    handover: Handover, photos: Mapping[int, Jpeg], day: date, *, with_reasons: bool
) -> bytes:
    def entry(standing: Standing) -> Entry:
        item = standing.item
        details = " · ".join(filter(None, [item.shown_code, item.category]))
        reason = handover.reason(item) if with_reasons else ""
        return Entry(item.title, details, photos.get(item.number), liked(standing.result), reason)

    picks = [entry(standing) for standing in handover.picks]
    tied = [entry(standing) for standing in handover.tied]
    others = [entry(standing) for standing in handover.runners_up]
    booklet = _of_poll if handover.shoot.is_poll else _of_shortlist
    dated = f"{day.day} {day:%B %Y}"
    return draw_booklet(booklet(handover, dated, picks, tied, others))


def _of_poll(
    handover: Handover, dated: str, picks: list[Entry], tied: list[Entry], others: list[Entry]
) -> Booklet:
    return Booklet(
        label="The poll's result" if handover.is_final else "The poll so far",
        title=handover.shoot.question or "Which one?",
        lines=[dated, *handover.caveats],
        first_page=[
            Section(handover.status, picks, columns=1),
            _gallery(handover.tie, tied),
            _gallery("The other options", others),
            _how_sure(handover),
        ],
    )


def _of_shortlist(
    handover: Handover, dated: str, picks: list[Entry], tied: list[Entry], others: list[Entry]
) -> Booklet:
    """The first page has what was picked. How the votes went comes after it."""
    shoot = handover.shoot
    kind = "The shortlist" if handover.is_final else "The picks so far"
    places = count(len(picks) + handover.ranking.places, "pick")
    return Booklet(
        label=kind if shoot.name else "",
        title=shoot.name or kind,
        lines=[f"{dated} · {places}", *handover.caveats],
        first_page=[
            _gallery("", _without_votes(picks), fewest_columns=1),
            _gallery(handover.tie, _without_votes(tied)),
        ],
        later_pages=[
            Section(f"{places} from {count(len(shoot.live), 'item')}", picks, columns=1),
            _gallery(handover.tie, tied),
            _gallery("Runners-up", others),
            _how_sure(handover),
        ],
    )


def _without_votes(entries: Sequence[Entry]) -> list[Entry]:
    return [replace(entry, votes="", remark="") for entry in entries]


def _gallery(heading: str, entries: Sequence[Entry], fewest_columns: int = 2) -> Section:
    pictures = sum(1 for entry in entries if entry.jpeg)
    if pictures > _MOST_IN_TWO_COLUMNS:
        return Section(heading, entries, columns=3)
    return Section(heading, entries, columns=2 if pictures > 1 else fewest_columns)


def _how_sure(handover: Handover) -> Section:
    return Section("How sure is this?", sentence=handover.sureness)
