"""The three ways in for pictures, small and large, at Slack's rates and through signed HTTP."""

import asyncio
import random
import time
from contextlib import asynccontextmanager

from bot.sandbox import Upload
from tests.bench.handover import photograph
from tests.bench.rig import DURABLE, row, timed
from tests.flows.test_splitting import SEVERAL, culls
from tests.harness import RedisServer, Workspace, eventually
from tests.sheets.files import with_pictures

SHOTS_AN_ITEM = 5


@asynccontextmanager
async def sandbox():
    with RedisServer(*DURABLE) as redis:
        async with Workspace(redis.url, pace=1, upload_delay=0.5) as slack:
            yield slack


def photographs(count):
    crops = random.sample(range(60), count)
    return [photograph(crop)._replace(name=f"DSC0{4200 + n}.JPG") for n, crop in enumerate(crops)]


async def seconds_until(is_done):
    return await timed(eventually(is_done, 600))


async def poll(options):
    async with sandbox() as slack:
        await slack.mention("poll Which?", files=photographs(options))
        took = await seconds_until(lambda: "See them larger" in slack.messages()[-1].buttons)
    row(f"A poll of {options} photographs", f"up in {took:.1f} s")


async def split(shots):
    async with sandbox() as slack:
        offer = await slack.answered(slack.mention("today", files=photographs(shots)))
        began = time.perf_counter()
        await slack.click(offer, SEVERAL)
        opened = time.perf_counter()
        names = {f"item_{first}": f"Look {first}" for first in range(0, shots, SHOTS_AN_ITEM)}
        await slack.submit(names)
        answered = time.perf_counter()
        took = await seconds_until(lambda: len(culls(slack)) == len(names))
    row(
        f"{shots} shots, split among {len(names)} items",
        f"the form opens in {(opened - began) * 1000:.0f} ms",
        f"is answered in {(answered - opened) * 1000:.0f} ms",
        f"and the culls are up in {took:.1f} s",
    )


async def line_sheet(items):
    rows = [["Code", "Name"], *([f"A{n}", f"Style {n}"] for n in range(items))]
    pictures = {f"C{n + 2}": file.data for n, file in enumerate(photographs(items))}
    sheet = Upload("range.xlsx", with_pictures(rows, pictures, in_cell=True))
    async with sandbox() as slack:
        await slack.mention(files=[sheet])
        previewed = await seconds_until(lambda: any(each.buttons for each in slack.private("ana")))
        await slack.click(slack.private("ana")[-1], "Import")
        await slack.command("open all")
        took = await seconds_until(lambda: sum(bool(c.images) for c in slack.cards()) == items)
    row(
        f"A line sheet of {items} pictures, {len(sheet.data) / 1e6:.1f} MB",
        f"previewed in {previewed:.1f} s",
        f"and its cards are up in {took:.0f} s, at one a second",
    )


async def main():
    for play, sizes in ((poll, (3, 20)), (split, (10, 50)), (line_sheet, (12, 60))):
        for size in sizes:
            await play(size)


if __name__ == "__main__":
    asyncio.run(main())
