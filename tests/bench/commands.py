"""Every command, button and job through signed HTTP, at three sizes of shoot.

A vote lands before each try. Each try is by a new owner, so no button is pressed twice, and no
tally is refused for passing a member's limit.
"""

import asyncio
import random
import re
import time

import numpy as np

from bot.sandbox import Upload
from bot.store.redis.connection import connect
from bot.store.store import Store
from tests.bench.rig import DURABLE, hold_repairs, row, server, stock
from tests.flows.test_summary import days_pass, summaries
from tests.harness import RedisServer, Workspace, eventually, photo

TRIES = 100
SIZES = ((10, 3_333), (300, 100_000), (3_000, 1_000_000))
COMMANDS = (
    "{n} up",
    "number {n} 8/10",
    "undo",
    "{n}",
    "stlye {n} up",
    "list",
    "top",
    "top 8",
    "pick 8",
    "compare 1 2 {m}",
    "next",
    "todo",
    "summary",
    "history {n}",
    "whatif {n}",
    "shots {n}",
    "rename {n} Renamed {r} number {n}",
    "prior {n} 70% worth 10",
    "void {n}.1",
    "drop {n}",
    "add New {r}",
    "question Q{r}?",
    "help all",
    "",
    "sync",
)


# These change the shoot's course, so they come last, and in an order that lets each succeed.
TURNING_POINTS = (
    "code {n} X{r}",
    "move {n}.1 to {m}",
    "owner",
    "summary 9am",
    "board",
    "swap in 1 because {r}",
    "confirm",
    "round blind",
    "open {n}",
    "open all",
    "reveal",
    "top 3",
    "close",
    "reopen",
    "start Next",
    "shoots",
    "resume 1",
)


def spelling(command):
    return f"`/rate {command.format(n=12, m=15, r='')}`".replace(" `", "`")


async def turn_the_shoot(slack, store, items, by, timed):
    message = await slack.post(f"Idea {random.random()}", by=by)
    await timed("The message shortcut", slack.shortcut(message, by=by))
    await timed("`/rate add`, until its form opens", slack.command("add", by=by))
    await timed("The form, submitted", slack.submit({"names": f"Formed {random.random()}"}, by=by))
    for command in TURNING_POINTS:
        # As if the held repair were done, or `confirm` would only say that it waits for it.
        await store.redis.zrem(store.keys.gaps, slack.channel)
        n, m = random.sample(range(1, items + 1), 2)
        typed = command.format(n=n, m=m, r=random.random())
        answer = await timed(spelling(command), slack.command(typed, by=by))
        assert not answer or not re.search("still checking|Only owners", answer.shown), answer.shown


async def give_commands(slack, cards, by, timed):
    """`sync` is timed to its first answer. Its report waits for the repair, which is held."""
    for command in COMMANDS:
        for what in ("A reaction, the first after a command", "A reaction"):
            await timed(what, slack.react(random.choice(cards), by=f"v{random.randrange(10**6)}"))
        n, m = random.randint(1, len(cards)), random.randint(3, len(cards))
        typed = command.format(n=n, m=m, r=random.random())
        await timed(spelling(command), slack.command(typed, by=by))
        if command.startswith(("drop", "void", "add")):
            await slack.command("undo", by=by)


async def tap_deck(slack, by, told):
    """Only the first card of a deck: a tap that follows another too soon is not counted."""
    deck = await slack.command("next", by=by)
    answer = await told(
        "A deck button, to its answer", slack.click(deck, deck.buttons[0], by=by), by
    )
    assert "not counted" not in answer.shown


async def mention_and_open_home(slack, by, timed, told):
    await asyncio.sleep(2)  # these go at a Slack method's pace
    await told("A mention, to its answer", slack.mention("1 up", by=by), by)
    await timed("The Home tab, until shown", slack.open_home(by), lambda: slack.home(by))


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
        await timed(
            what, action, lambda: any(message.updated_at > seen for message in slack.private(by))
        )
        return max(slack.private(by), key=lambda message: message.updated_at)

    with RedisServer(*DURABLE) as redis:
        async with Workspace(redis.url, bots=0, pace=1) as slack, connect(redis.url, 120) as client:
            store = Store(client, slack.team_id)
            empty = redis.client.info("memory")["used_memory"]
            shoot = await stock(slack, store, items, votes)
            memory = (redis.client.info("memory")["used_memory"] - empty) / votes
            cards = [slack.default_channel.messages[item.newest_card.ts] for item in shoot.live]
            hold_repairs(slack)
            async with server(slack, "bot", "run"):
                await slack.command("top", by="ana")
                for attempt in range(3):
                    await send_out(slack, store, f"boss{attempt}", timed)
                # The charts that this makes due keep the worker busy from here on.
                for attempt in range(3):
                    await bring_in(slack, shoot, f"boss{attempt}", timed, told)
                for attempt in range(tries):
                    by = f"owner{attempt}"
                    slack.person(by)
                    await slack.command(f"owner @{by}", by="ana")
                    await give_commands(slack, cards, by, timed)
                    await tap_deck(slack, by, told)
                    upload = slack.post(by=by, thread=cards[0], files=[photo("a.jpg")])
                    await timed("A photo's event", upload)
                    if attempt < 5:
                        await mention_and_open_home(slack, by, timed, told)
                for attempt in range(5):
                    await turn_the_shoot(slack, store, items, f"owner{attempt}", timed)
    return times, memory


async def send_out(slack, store, by, timed):
    slack.person(by, admin=True)
    await slack.command("1 1/1", by=by)  # so that the summary has news
    await asyncio.sleep(3)
    posted, seen = len(summaries(slack)), len(slack.calls)

    def is_posted():
        return any(
            call.arguments.get("text", "").startswith("Summary") for call in slack.calls[seen:]
        )

    await timed("The daily summary, until posted", days_pass(slack, 1 + posted, store), is_posted)
    await asyncio.sleep(3)
    for sent, command in enumerate(("export csv", "export"), 1):
        await timed(
            f"`/rate {command}`, until sent",
            slack.command(command, by=by),
            lambda sent=sent: sum(bool(m.files) for m in slack.direct(by)) == sent,
        )


async def bring_in(slack, shoot, by, timed, told):
    sheet = "code,name,prior\n" + "\n".join(
        f"{i.code},{i.name},beta 1 {random.randint(1, 99)}" for i in shoot.live
    )
    await timed(
        "An import, to its preview",
        drop(slack, sheet, by),
        lambda: "found" in slack.private(by)[-1].text,
    )
    await told("An import, confirmed", slack.click(slack.private(by)[-1], "Import", by=by), by)


def drop(slack, sheet, by):
    return slack.mention(by=by, files=[Upload("sheet.csv", sheet.encode())])


async def at_the_limits():
    """Commands on 5,000 items while votes keep coming, and the largest sheets."""
    with RedisServer(*DURABLE) as redis:
        async with Workspace(redis.url, bots=0, pace=1) as slack, connect(redis.url, 120) as client:
            shoot = await stock(slack, Store(client, slack.team_id), 5000, 500_000)
            cards = [slack.default_channel.messages[item.newest_card.ts] for item in shoot.live]
            hold_repairs(slack)
            async with server(slack, "bot", "run"):
                await asyncio.sleep(3)
                for command in ("top 8", "pick 8", "pick 2500"):
                    began, slowest = time.perf_counter(), 0
                    answer = asyncio.create_task(slack.command(command, by="ana"))
                    while not answer.done():
                        sent = time.perf_counter()
                        await slack.react(random.choice(cards), by=f"v{random.randrange(10**6)}")
                        slowest = max(slowest, time.perf_counter() - sent)
                        await asyncio.sleep(0.01)
                    assert "#" in answer.result().text
                    took = f"{time.perf_counter() - began:.2f} s"
                    row(
                        f"`/rate {command}`, 5,000 items",
                        took,
                        f"slowest vote meanwhile {slowest * 1000:.0f} ms",
                        "3 s",
                    )
                for rows, sizes in ((5_000, "S"), (50_000, "ABCDEFGHIJ")):
                    lines = (
                        f"{item.code},{item.name},{size}" for item in shoot.live for size in sizes
                    )
                    by, sheet = f"importer{rows}", "code,name,size\n" + "\n".join(lines)
                    began = time.perf_counter()
                    await drop(slack, sheet, by)
                    await eventually(
                        lambda by=by: any("found" in message.text for message in slack.private(by))
                    )
                    target = "1 s" if rows == 5_000 else "about 10x"
                    row(
                        f"A sheet of {rows:,} rows, to its preview",
                        f"{time.perf_counter() - began:.2f} s",
                        "",
                        target,
                    )


async def compare():
    found = [
        await measure(items, votes, tries=TRIES if items == 300 else 10) for items, votes in SIZES
    ]
    row("What", "10 items", "300 items", "p99 at 300", "3,000 items", "3,000 / 300")
    for what in found[0][0]:
        small, middle, large = (1000 * np.array(times[what]) for times, _ in found)
        figures = np.median(small), np.median(middle), np.percentile(middle, 99), np.median(large)
        row(what, *(f"{figure:,.0f} ms" for figure in figures), f"{figures[3] / figures[1]:.1f}x")
    row(
        "Redis memory a vote",
        *(f"{found[size][1]:.0f} B" if size is not None else "" for size in (0, 1, None, 2)),
        "",
    )


def main():
    asyncio.run(compare())
    print()
    asyncio.run(at_the_limits())


if __name__ == "__main__":
    main()
