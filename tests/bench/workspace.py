"""A workspace of many channels: whether one holds up the others, and what old shoots cost."""

import argparse
import asyncio
import gc
import random
import statistics
import time
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np
import uvloop

from bot.shoot.codec import encode
from bot.store.redis.connection import connect
from bot.store.store import Store
from bot.views.guide import HOME_SHOOTS
from tests.bench import votes
from tests.bench.rig import DURABLE, hold_repairs, row, server, stock, timed
from tests.harness import RedisServer, Workspace, eventually, free_port

ITEMS = 300
VOTES = 100_000  # so each item has six shots
OLD_SHOOTS = 10


@asynccontextmanager
async def sandbox(upload_delay=0.5):
    """Yields it with no bot, and its store. Redis's log is not rewritten during a timing."""
    with RedisServer(*DURABLE, "--auto-aof-rewrite-percentage", "0") as redis:
        async with (
            Workspace(redis.url, bots=0, pace=1, upload_delay=upload_delay) as slack,
            connect(redis.url, timeout=60) as client,
        ):
            yield slack, Store(client, slack.team_id)


def ms(seconds, percentile=50):
    return f"{np.percentile(seconds, percentile) * 1000:,.0f} ms"


async def turns(tries=8):
    """At Slack's rates, from `add` until the card has both thumbs."""

    async def add_one(slack, channel, name):
        known = len(slack.cards(channel=channel))
        await slack.command(f"add {name}", by="bo", channel=channel)
        (card,) = await eventually(lambda: slack.cards(channel=channel)[known:], 600)

        def has_thumbs():
            calls = slack.called("reactions.add")
            return sum(call.arguments["timestamp"] == card.ts for call in calls) >= 2

        await eventually(has_thumbs, 600)

    async with sandbox() as (slack, _):
        small = slack.add_channel("small")
        await slack.start_bot()
        alone = await timed(add_one(slack, small, "Alone"))
        await slack.command("add " + "; ".join(f"Style {n}" for n in range(200)))
        waits = []
        for n in range(tries):
            await asyncio.sleep(random.uniform(4, 9))
            waits.append(await timed(add_one(slack, small, f"Logo {n}")))
    row(
        "A card's thumbs, while another channel opens 200 items",
        f"{statistics.median(waits):.1f} s, worst {max(waits):.1f} s",
        f"{alone:.1f} s alone",
        "",
        "5 s",
    )


async def repair(ballots):
    """At Slack's rates, from the start until five lost votes on each card are counted."""
    async with sandbox() as (slack, store):
        with slack.faults.dropping():
            shoot = await stock(slack, store, ballots)
            for card in slack.cards():
                slack.workspace.post(slack.default_channel, slack.bot_user_id, card.ts, text="Beta")
                await slack.crowd(card, up=3, down=2)
        began = time.perf_counter()
        await slack.start_bot()
        while await slack.context.repairs.votes_found(shoot) < 5 * ballots:
            await asyncio.sleep(0.1)
        took = time.perf_counter() - began
    row(
        f"Repair of {ballots:,} ballots",
        f"{took:.1f} s",
        f"{ballots * 60 / 50:,.0f} s at a call each",
        f"{took / (ballots * 60 / 50):.3f}x",
        "10 s" if ballots <= 100 else "120 s",
    )


async def company(slack, store, channels):
    """Channels that each have a copy of the same shoots. Returns their ids and the current one."""
    for _ in range(OLD_SHOOTS + 1):
        shoot = await stock(slack, store, ITEMS)
    ids = [slack.channel, *(slack.add_channel(f"team-{n}") for n in range(1, channels))]
    cards = slack.cards()[-ITEMS:]
    for id in ids[1:]:
        await store.redis.copy(store.keys.docs(slack.channel), store.keys.docs(id))
        copies = (replace(card, channel=id, replies=[]) for card in cards)
        slack.workspace.channels[id].messages = {card.ts: card for card in copies}
    gc.freeze()  # or this process's pauses would be timed as the bot's
    await store.redis.sadd(store.keys.channels, *ids)
    return ids, shoot


async def shuffle_starts(store, ids, shoot):
    """Makes other channels' shoots the newest, so that the Home tab finds none in memory."""
    for id in random.sample(ids, HOME_SHOOTS):
        doc = encode(replace(shoot, started=time.time()), without={"items"})
        await store.redis.hset(store.keys.docs(id), shoot.number, doc)


async def open_home(slack, person):
    shown = len(slack.called("views.publish"))
    await slack.open_home(person)
    while len(slack.called("views.publish")) == shown:
        await asyncio.sleep(0.001)


def peak_megabytes(process):
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


async def many_channels(channels=500):
    """The channels are made once the bot is up, so that its start owes them no repair."""
    async with sandbox() as (slack, store), server(slack, "bot", "run") as bot:
        with slack.faults.dropping():
            ids, shoot = await company(slack, store, channels)
            await slack.settled()
        hold_repairs(slack)
        what = f"{channels} channels with {OLD_SHOOTS} old shoots of {ITEMS} items"

        homes = []
        for n in range(20):
            await shuffle_starts(store, ids, shoot)
            homes.append(await timed(open_home(slack, f"reader{n}")))
            await asyncio.sleep(1.2)  # Slack lists a person's channels 50 times a minute
        row(f"The Home tab, {what}", ms(homes), f"{ms(homes[0])} the first time", "", "100 ms")

        cold, warm = [], []
        for id in random.sample(ids, 30):
            for times in (cold, warm):
                times.append(await timed(slack.command("list", channel=id)))
        row("`list` in a channel that is not in memory", ms(cold), f"{ms(warm)} in one that is")

        await slack.command("list")
        slack.faults.drop = 1  # no echoes of the bot's own posts, which the baseline would not get
        port = free_port()
        async with server(slack, *votes.counter(port), port=port):
            runs = [(bot.port, ids[:1]), (bot.port, ids[:200]), (bot.port, ids), (port, ids)]
            one, *spread, counter = await votes.median_rates(slack, shoot, runs)
        for (_, to), rate in zip(runs[1:], spread, strict=False):
            name = f"Votes a second over {len(to)} channels"
            row(name, f"{rate:,.0f}", f"{one:,.0f} in one", f"{rate / one:.2f}x", "0.8x")
            row("", f"{rate:,.0f}", f"{counter:,.0f} counting", f"{rate / counter:.1f}x", "2x")
        row(f"Peak memory, {what}", f"{peak_megabytes(bot):,.0f} MB", "", "", "250 MB")


async def open_all(tries=200):
    """Each time in a channel of its own, while the cards of the three before are being posted."""
    async with sandbox() as (slack, store), server(slack, "bot", "run"):
        with slack.faults.dropping():
            await stock(slack, store, ITEMS, VOTES)
            await slack.settled()
        hold_repairs(slack)
        slack.rates.pace = 100  # so that each new channel can be looked up. The bot keeps its pace
        opening, listing, ids = [], [], []
        for n in range(tries):
            owner = slack.person(f"owner{n}", admin=True)  # one person's commands are limited
            id = slack.add_channel(f"team-{n}")
            await store.redis.copy(store.keys.docs(slack.channel), store.keys.docs(id))
            await slack.command("round blind", by=owner, channel=id)
            gc.freeze()  # or this process's pauses would be timed as the bot's
            listing.append(await timed(slack.command("list", by=owner, channel=id)))
            opening.append(await timed(slack.command("open all", by=owner, channel=id)))
            assert len((await store.channel(id)).wanted) > ITEMS / 2
            ids.append(id)
            if len(ids) > 3:
                await store.redis.delete(store.keys.docs(ids.pop(0)))
    row(
        f"`open all` at {ITEMS} items",
        f"{ms(opening)}, p99 {ms(opening, 99)}",
        f"`list`: {ms(listing)}, p99 {ms(listing, 99)}",
        "",
        "100 ms at p99",
    )


async def export(tries=30):
    """A vote lands before each try. The photos are not in Slack, which takes a look-up to learn."""

    async def send(slack, command):
        def files():
            return sum(len(message.files) for message in slack.direct("ana"))

        earlier = files()
        await slack.command(command, by="ana")
        while files() == earlier:
            await asyncio.sleep(0.002)

    async with sandbox(upload_delay=0) as (slack, store), server(slack, "bot", "run"):
        with slack.faults.dropping():
            await stock(slack, store, ITEMS, VOTES)
            await slack.settled()
        hold_repairs(slack)
        gc.freeze()  # or this process's pauses would be timed as the bot's
        for command in ("export csv", "export"):
            times = []
            for _ in range(tries):
                await slack.react(random.choice(slack.cards()), by="bo")
                await asyncio.sleep(2)  # an upload's calls have their pace
                times.append(await timed(send(slack, command)))
            what = f"`{command}` of {ITEMS} items and {VOTES:,} votes, until sent"
            row(
                what,
                f"{ms(times)}, p90 {ms(times, 90)}",
                f"{ms(times[0])} the first time",
                "",
                "150 ms",
            )


async def repairs():
    for ballots in (100, 3000):
        await repair(ballots)


def main():
    parts = {part.__name__: part for part in (turns, repairs, many_channels, open_all, export)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        uvloop.run(parts[name]())


if __name__ == "__main__":
    main()
