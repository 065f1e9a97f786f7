"""Makes the file that an export asks for."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo

from bot.exports import covers, pdf
from bot.exports.covers import FetchThumbnails
from bot.sheets.write import handover as handover_tables
from bot.sheets.write import results as tables
from bot.sheets.write.table import THUMBNAIL_ROOM, Table, Thumbnail, to_csv, to_json, to_xlsx
from bot.shoot.commands.sheets import Export
from bot.shoot.model import Item, Shoot
from bot.shoot.results.handover import Handover
from bot.shoot.results.selects import Selects
from bot.shoot.results.standings import Standing, Standings
from bot.shoot.thumbs import Observation
from bot.store.votes.results import Results


@dataclass(frozen=True, slots=True)
class ExportFile:
    """A file, and what its receiver should be told beside it."""

    data: bytes
    notes: tuple[str, ...] = ()


async def export_file(
    results: Results,
    shoot: Shoot,
    export: Export,
    k: int,
    *,
    names: Mapping[str, str] | None = None,
    brief: bool = False,
    fetch: FetchThumbnails = covers.fetch_nothing,
    zone: tzinfo | None = None,
) -> ExportFile:
    """A table or a PDF. `brief` gives the fixed columns alone, as CSV for a program.

    A PDF is dated in `zone`, or else by this machine's clock.
    """
    if export.format == "pdf":
        return await _pdf(results, shoot, export, fetch, zone)
    if export.votes:
        table = _votes_table(results, shoot, names or {})
    elif export.shots:
        table = handover_tables.shots_table(await results.shots_of(shoot, shoot.live))
    elif export.format == "xlsx":
        return await _workbook(results, shoot, k, fetch)
    else:
        table = await _results_table(results, shoot, k, brief=brief)
    return ExportFile(await asyncio.to_thread(_write, table, export, brief=brief))


async def selects(results: Results, shoot: Shoot) -> Selects:
    """Of the shortlist, or of every item if there is none."""
    shots = await results.shots_of(shoot, shoot.shortlisted or shoot.live)
    return Selects.of(shots.values())


def _write(table: Table, export: Export, *, brief: bool) -> bytes:
    if export.format == "csv":
        return to_csv(table, for_excel=not brief)
    if export.format == "json":
        return to_json(table)
    return to_xlsx([table])


def _votes_table(results: Results, shoot: Shoot, names: Mapping[str, str]) -> Table:
    """Items are read as a thread writes the file, so that a million votes are never in memory."""
    loop = asyncio.get_running_loop()

    def observations(item: Item) -> list[Observation]:
        return asyncio.run_coroutine_threadsafe(results.observations(shoot, item), loop).result()

    return tables.votes_table(shoot, observations, names)


async def _results_table(results: Results, shoot: Shoot, k: int, *, brief: bool) -> Table:
    rows = await _by_number(await results.standings(shoot), k)
    if brief:
        return tables.items_table(rows)
    return tables.full_table(shoot, rows, await results.shots_of(shoot, shoot.live))


async def _by_number(standings: Standings, k: int) -> list[Standing]:
    ranking = await asyncio.to_thread(standings.rank, k)
    return sorted(ranking.everything, key=lambda standing: standing.item.number)


async def _workbook(results: Results, shoot: Shoot, k: int, fetch: FetchThumbnails) -> ExportFile:
    """Both worksheets are of one reading of the votes."""
    standings = await results.standings(shoot)
    handover = await asyncio.to_thread(Handover.of, standings, time.time())
    items = [standing.item for standing in handover.picks + handover.tied]
    photos, shots = await asyncio.gather(
        covers.fetched([(item, THUMBNAIL_ROOM) for item in items], fetch),
        results.shots_of(shoot, shoot.live),
    )
    thumbnails = {number: Thumbnail(jpeg.data, jpeg.height) for number, jpeg in photos.items()}
    shortlist = handover_tables.shortlist_table(handover, shots, thumbnails)
    everything = tables.full_table(shoot, await _by_number(standings, k), shots)
    data = await asyncio.to_thread(to_xlsx, [shortlist, everything], in_memory=True)
    return ExportFile(data, covers.notes(items, photos))


async def _pdf(
    results: Results, shoot: Shoot, export: Export, fetch: FetchThumbnails, zone: tzinfo | None
) -> ExportFile:
    now = datetime.now(zone)
    handover = await asyncio.to_thread(Handover.of, await results.standings(shoot), now.timestamp())
    pdf.check(handover)
    wanted = pdf.photos_wanted(handover)
    photos = await covers.fetched(wanted, fetch)
    data = await asyncio.to_thread(
        pdf.write, handover, photos, now.date(), with_reasons=export.reasons
    )
    return ExportFile(data, covers.notes([item for item, _ in wanted], photos))
