"""The tables that are read outside the team: the shortlist, and every photo."""

from collections.abc import Iterator, Mapping
from itertools import chain, compress

from bot.sheets.write.table import Cell, Table, Thumbnail
from bot.shoot.covers import cover_photo
from bot.shoot.results.handover import Handover, liked
from bot.shoot.results.selects import select_name, why_no_select
from bot.shoot.results.shots import ShotResults
from bot.shoot.results.standings import Standing

# With no Colour, importing this workbook again reads the Results sheet and leaves this one out.
_SHORTLIST = (
    "Photo",
    "Number",
    "Name",
    "Code",
    "Category",
    "Votes",
    "Status",
    "File to retouch",
    "Note",
)
_SHOTS = ("number", "name", "code", "shot", "file", "round", "up", "down", "mean", "cover")


def shortlist_table(
    handover: Handover, shots: Mapping[int, ShotResults], photos: Mapping[int, Thumbnail]
) -> Table:
    """A column that no row fills is left out."""

    def row(standing: Standing, status: str) -> list[Cell]:
        item = standing.item
        return [
            "" if item.number in photos else "No photo",
            f"#{item.number}",
            item.title,
            item.shown_code,
            item.category,
            liked(standing.result),
            status,
            _file_to_retouch(shots[item.number]),
            handover.reason(item),
        ]

    rows = [row(standing, handover.status) for standing in handover.picks]
    rows += [row(standing, handover.tie) for standing in handover.tied]
    is_filled = [any(column) for column in zip(*rows, strict=True)] or [True] * len(_SHORTLIST)
    is_used = [bool(photos), *is_filled[1:]]
    return Table(
        "Shortlist",
        list(compress(_SHORTLIST, is_used)),
        [list(compress(cells, is_used)) for cells in rows],
        [photos.get(standing.item.number) for standing in handover.picks + handover.tied],
        [*handover.caveats, handover.sureness],
    )


def _file_to_retouch(results: ShotResults) -> str:
    if not results.ranked:
        return ""
    return select_name(results) or f"({why_no_select(results)})"


def shots_table(shots: Mapping[int, ShotResults]) -> Table:
    return Table("Shots", _SHOTS, chain.from_iterable(map(_photos, shots.values())))


def _photos(results: ShotResults) -> Iterator[list[Cell]]:
    """The photo that the item was added with, which takes no votes, and then its shots."""
    item = results.item
    cover = cover_photo(item)
    of_item: list[Cell] = [item.number, item.name, item.code]
    if item.photo:
        is_cover = "yes" if item.photo == cover else ""
        yield [*of_item, None, item.photo.name, None, None, None, None, is_cover]
    for result in sorted(results.ranked, key=lambda each: each.shot.position):
        shot = result.shot
        number = f"{item.number}.{shot.position}"
        votes: list[Cell] = [result.up, result.down, result.mean]
        is_cover = "yes" if shot.photo == cover else ""
        yield [*of_item, number, shot.photo.name, shot.round, *votes, is_cover]
