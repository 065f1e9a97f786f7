"""Makes contact sheets of covers and of shots."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from bot.charts.contact_sheet import MOST_TILES, Tile, draw_contact_sheet
from bot.jobs.context import JobContext
from bot.shoot.ballots import Photo, Shot
from bot.shoot.choices import Choice
from bot.shoot.covers import cover_photo
from bot.shoot.model import Item
from bot.shoot.results.counts import Result
from bot.shoot.results.shots import SelectState, ShotResults
from bot.shoot.results.standings import Ranking, Standing
from bot.views.ballots import shot_number
from bot.views.choices import option_number
from bot.views.item import liked

_FRAME_LETTERS = 11

Draw = Callable[[], bytes]


class _Subject(NamedTuple):
    """A tile whose thumbnail is still to be fetched."""

    number: str
    name: str
    caption: str
    picked: bool
    photo: Photo | None


async def of_ranking(
    context: JobContext, ranking: Ranking, standings: Sequence[Standing]
) -> Draw | None:
    picked = {standing.item.number for standing in ranking.chosen if standing.rank}
    return await of_items(context, [standing.result for standing in standings], picked)


async def of_items(
    context: JobContext, results: Sequence[Result], picked: Collection[int]
) -> Draw | None:
    """The first 24. None if none of them has a photo in Slack."""
    subjects = []
    for result in results[:MOST_TILES]:
        item = result.item
        caption = _liked(*result.counts.total.plain)
        is_picked = item.number in picked
        subjects.append(
            _Subject(f"#{item.number}", item.title, caption, is_picked, cover_photo(item))
        )
    return await _sheet(context, subjects)


async def of_results(context: JobContext, results: ShotResults) -> Draw | None:
    """An item's best 24 shots, with their counts and the select marked."""
    select = results.select
    subjects = []
    for result in results.ranked[:MOST_TILES]:
        shot = result.shot
        number = shot_number(results.item, shot)
        caption = _liked(result.up, result.down)
        is_select = select.state is SelectState.CHOSEN and result in select.shots
        subjects.append(_Subject(number, _frame(shot), caption, is_select, shot.photo))
    return await _sheet(context, subjects)


async def of_frames(context: JobContext, item: Item, shots: Sequence[Shot]) -> list[Draw]:
    """As many sheets as the shots need, in their own order and without counts."""
    subjects = [
        _Subject(shot_number(item, shot), _frame(shot), "", False, shot.photo) for shot in shots
    ]
    starts = range(0, len(subjects), MOST_TILES)
    sheets = [await _sheet(context, subjects[start : start + MOST_TILES]) for start in starts]
    return [sheet for sheet in sheets if sheet]


async def of_options(context: JobContext, choice: Choice, items: Sequence[Item]) -> Draw | None:
    """None unless every one can be shown: a tile without its picture would lose the vote."""
    subjects = [
        _Subject(option_number(choice, item), item.title, "", False, cover_photo(item))
        for item in items
    ]
    if not all(subject.photo for subject in subjects):
        return None
    tiles = await _tiles(context, subjects)
    return partial(draw_contact_sheet, tiles) if all(tile.thumbnail for tile in tiles) else None


async def _sheet(context: JobContext, subjects: Sequence[_Subject]) -> Draw | None:
    if not any(subject.photo for subject in subjects):
        return None
    return partial(draw_contact_sheet, await _tiles(context, subjects))


async def _tiles(context: JobContext, subjects: Sequence[_Subject]) -> list[Tile]:
    photos = [subject.photo for subject in subjects if subject.photo]
    thumbnails = await context.slack.thumbnails.fetch(
        [(each.file, each.thumbnail) for each in photos]
    )
    tiles = []
    for number, name, caption, picked, photo in subjects:
        tiles.append(Tile(number, name, caption, picked, thumbnails[photo.file] if photo else None))
    return tiles


def _frame(shot: Shot) -> str:
    """A tile has room for little, and it is the end of a file's name that tells frames apart."""
    stem = shot.photo.name.rpartition(".")[0] or shot.photo.name
    return stem if len(stem) <= _FRAME_LETTERS else f"…{stem[1 - _FRAME_LETTERS :]}"


def _liked(up: int, down: int) -> str:
    return liked(up, down) if up + down else ""
