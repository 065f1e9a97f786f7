"""Each way of handing over, through signed HTTP and on the command line, at three sizes of shoot.

Every item has two shots and 50 votes, and 40 items are shortlisted, each with a photo of its own.
"""

import asyncio
import io
import statistics
import time
from dataclasses import replace

from matplotlib import cbook
from PIL import Image

from bot.sandbox import Upload
from bot.shoot.ballots import Photo
from bot.shoot.model import Shortlist
from bot.store.redis.connection import connect
from bot.store.store import Store
from tests.bench.rig import DURABLE, hold_repairs, row, server, stock, timed
from tests.harness import RedisServer, Workspace, eventually

SIZES = (40, 300, 3_000)
PICKS = 40
VOTES, PEOPLE = 50, 20
TRIES = 3
EXPORTS = {
    "export selects": "selects",
    "export shots": "shots",
    "export pdf": "--format pdf",
    "export": "--format xlsx",
}


def photograph(number):
    """Each is cropped differently, as a file would hold equal photos only once."""
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg"))
    data = io.BytesIO()
    portrait.resize((1080, 1440), box=(number, 0, 450 + number, 600)).save(data, "JPEG")
    return Upload(f"look{number}.jpg", data.getvalue())


async def shortlist_with_photos(slack, store, shoot):
    picks = []
    for item in shoot.live[:PICKS]:
        with slack.faults.dropping():
            message = await slack.post(by="ana", files=[photograph(item.number)])
        (file,) = message.files
        photo = Photo(file.id, file.name, "", message.ts, "", item.by, inline=True)
        picks.append(replace(item, photo=photo))
    shortlist = Shortlist(tuple(item.number for item in picks))
    change = await store.begin(slack.channel)
    change.save(change.channel.with_shoot(replace(shoot.with_items(picks), shortlist=shortlist)))
    await store.commit(change)


async def through_slack(slack, command):
    """Seconds to the answer and to the file, and the file's size."""

    def files():
        return [file for message in slack.direct("ana") for file in message.files]

    earlier = len(files())
    began = time.perf_counter()
    await slack.command(command, by="ana")
    answered = time.perf_counter() - began
    await eventually(lambda: len(files()) > earlier, 120)
    took = time.perf_counter() - began
    size = len(files()[earlier].data)
    await asyncio.sleep(0.2)  # for the second file of a long list of selects
    return answered, took, size


async def on_command_line(slack, arguments):
    result = await slack.cli("export", "--channel", slack.channel, *arguments.split())
    assert result.returncode == 0 and "No photos" not in result.stderr, result.stderr


async def measure(slack, items):
    answers = [await timed(slack.command("shortlist", by="ana")) for _ in range(TRIES)]
    row(f"{items:,}", "`shortlist`", f"{statistics.median(answers) * 1000:.0f} ms", "", "", "", "")
    for command, arguments in EXPORTS.items():
        _, first, size = await through_slack(slack, command)
        answers, files, _ = zip(
            *[await through_slack(slack, command) for _ in range(TRIES)], strict=True
        )
        printed = await timed(on_command_line(slack, arguments))
        row(
            f"{items:,}",
            f"`{command}`",
            f"{statistics.median(answers) * 1000:.0f} ms",
            f"{first:.2f} s",
            f"{statistics.median(files):.2f} s",
            f"{printed:.1f} s",
            f"{size / 1000:,.0f} kB",
        )


async def main():
    row("Items", "Command", "Answer", "First file", "Later files", "Command line", "Size")
    for items in SIZES:
        with RedisServer(*DURABLE) as redis:
            async with Workspace(redis.url, bots=0) as slack, connect(redis.url, 120) as client:
                store = Store(client, slack.team_id)
                await store.prepare()
                shoot = await stock(slack, store, items, items * VOTES, PEOPLE, seed=1)
                await shortlist_with_photos(slack, store, shoot)
                hold_repairs(slack)
                async with server(slack, "bot", "run"):
                    await measure(slack, items)


if __name__ == "__main__":
    asyncio.run(main())
