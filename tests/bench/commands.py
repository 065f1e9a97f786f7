"""Every command, button and job through signed HTTP, at three sizes of shoot. A vote lands before each try."""

import asyncio
import random
import time

import numpy as np

from bot.sandbox import Upload
from bot.store.connection import connect
from bot.store.store import Store
from tests.bench.rig import DURABLE, row, server, stock
from tests.flows.test_summary import days_pass, summaries
from tests.harness import RedisServer, Workspace, eventually, photo

TRIES = 100
SIZES = ((10, 3_333), (300, 100_000), (3_000, 1_000_000))
COMMANDS = (
    *("{n} up", "number {n} 8/10", "undo", "{n}", "stlye {n} up", "list", "top", "top 8", "pick 8", "compare 1 2 {m}"),
    *("next", "todo", "summary", "history {n}", "whatif {n}", "shots {n}", "rename {n} Renamed {r} number {n}"),
    *("prior {n} 70% worth 10", "void {n}.1", "drop {n}", "add New {r}", "question Q{r}?", "help all", "", "sync"),
)


async def measure(items, votes, tries):
    times = {}

    async def timed(what, action, until=lambda: True):
        began = time.perf_counter()
        answer = await action
        await eventually(until, 600)
        times.setdefault(what, []).append(time.perf_counter() - began)
        return answer

    async def told(what, action, by):
        """For answers that the worker sends."""
        seen = max((message.updated_at for message in slack.private(by)), default=0)
        await timed(what, action, lambda: any(message.updated_at > seen for message in slack.private(by)))
        return max(slack.private(by), key=lambda message: message.updated_at)

    with RedisServer(*DURABLE) as redis:
        async with Workspace(redis.url, bots=0, pace=1) as slack, connect(redis.url, 120) as client:
            store = Store(client, slack.team_id)
            empty = redis.client.info("memory")["used_memory"]
            shoot = await stock(slack, store, items, votes)
            memory = (redis.client.info("memory")["used_memory"] - empty) / votes
            cards = [slack.default_channel.messages[item.newest_card.ts] for item in shoot.live]
            slack.faults.fail("reactions.get", 429, retry_after=3600)  # the stocked votes are on no message
            async with server(slack, "bot", "run"):
                await slack.command("top", by="ana")
                for attempt in range(tries):
                    by = f"admin{attempt}"
                    slack.person(by, admin=True)
                    for command in COMMANDS:
                        for what in ("A reaction, the first after a command", "A reaction"):
                            await timed(what, slack.react(random.choice(cards), by=f"v{random.randrange(10**6)}"))
                        numbers = {"n": random.randint(1, items), "m": random.randint(3, items), "r": random.random()}
                        name = f"`/rate {command.format(n=12, m=15, r='')}`".replace(" `", "`")
                        await timed(name, slack.command(command.format(**numbers), by=by))
                        if command.startswith(("drop", "void", "add")):
                            await slack.command("undo", by=by)
                    deck = await slack.command("next", by=by)
                    await told("A deck button, to its answer", slack.click(deck, deck.buttons[0], by=by), by)
                    await timed("A photo's event", slack.post(by=by, thread=cards[0], files=[photo("a.jpg")]))
                    if attempt < 5:  # these go at a Slack method's pace
                        await asyncio.sleep(2)
                        await told("A mention, to its answer", slack.mention("1 up", by=by), by)
                        await timed("The Home tab, until shown", slack.open_home(by), lambda by=by: slack.home(by))
                await slow_jobs(slack, store, shoot, timed, told)
    return times, memory


async def slow_jobs(slack, store, shoot, timed, told):
    await asyncio.sleep(20)  # the direct messages asked for above
    slack.person("boss", admin=True)
    sheet = "code,name\n" + "\n".join(f"{item.code},New {item.name}" for item in shoot.live)
    await slack.mention(by="boss", files=[Upload("sheet.csv", sheet.encode())])
    await timed(
        "An import, to its preview",
        asyncio.sleep(0),
        lambda: "found" in "".join(m.shown for m in slack.private("boss")),
    )
    await told("An import, confirmed", slack.click(slack.private("boss")[-1], "Import", by="boss"), "boss")
    await timed(
        "An export, until sent", slack.command("export", by="boss"), lambda: any(m.files for m in slack.direct("boss"))
    )
    await timed("The daily summary, until posted", days_pass(slack, store=store), lambda: summaries(slack))


async def compare():
    found = [await measure(items, votes, tries=TRIES if items == 300 else 10) for items, votes in SIZES]
    row("What", "10 items", "300 items", "p99 at 300", "3,000 items", "3,000 / 300")
    for what in found[0][0]:
        small, middle, large = (1000 * np.array(times[what]) for times, _ in found)
        figures = np.median(small), np.median(middle), np.percentile(middle, 99), np.median(large)
        row(what, *(f"{figure:,.0f} ms" for figure in figures), f"{figures[3] / figures[1]:.1f}x")
    row("Redis memory a vote", *(f"{found[size][1]:.0f} B" if size is not None else "" for size in (0, 1, None, 2)), "")


def main():
    asyncio.run(compare())


if __name__ == "__main__":
    main()
