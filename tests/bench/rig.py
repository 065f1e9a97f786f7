"""What the benchmarks of the running bot share."""

import asyncio
import random
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import aiohttp

from bot.shoot import catalogue
from bot.shoot.ballots import BallotKey, Photo, Shot
from bot.shoot.entries import Entry
from bot.shoot.model import BallotRef
from bot.shoot.thumbs import Reaction
from bot.store.votes import casting
from tests.harness import eventually, free_port, log_again

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


async def timed(action):
    began = time.perf_counter()
    await action
    return time.perf_counter() - began


def hold_repairs(slack):
    """A benchmark's votes are on no message, so a repair that read Slack would take them away."""
    for method in ("conversations.history", "reactions.get"):
        slack.faults.fail(method, 429, times=None, retry_after=3600)


@asynccontextmanager
async def server(slack, *command, port=None, **environment):
    """A process that takes the sandbox's requests.

    Yields it once it answers, with `ready` in seconds.
    """
    port = port or free_port()
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        env = slack.environment | {"PORT": str(port), "THUMBWISE_LOG_LEVEL": "error"} | environment
        log = Path(folder) / "log"
        with log.open("w") as stderr:
            arguments = [sys.executable, "-m", *command]
            process = subprocess.Popen(arguments, cwd=folder, env=env, stderr=stderr)
        try:
            async with aiohttp.ClientSession() as session:

                async def answers():
                    with suppress(aiohttp.ClientError):
                        async with session.get(f"http://127.0.0.1:{port}/healthz"):
                            return True

                await eventually(answers, 60)
            process.ready, process.port = time.perf_counter() - began, port
            slack.request_urls = [f"http://127.0.0.1:{port}/slack/events"]
            yield process
        finally:
            process.terminate()
            await asyncio.to_thread(process.wait)
            log_again(log.read_text())


async def stock(slack, store, items, votes=0, people=50, seed=None):
    """Gives the channel a shoot of posted cards, and as many shots as its votes need."""
    luck, owner = random.Random(seed), slack.person("ana")
    entries = [
        Entry(f"Style {luck.randrange(10**9):x} number {n}", f"S{n:05}")
        for n in range(1, items + 1)
    ]
    change = await store.begin(slack.channel)
    shoot = catalogue.merge(
        catalogue.next_shoot(change.channel, owner, time.time()), entries, owner, update=False
    ).shoot
    shots = max(-(-votes // (items * people)) - 1, 0)
    made = []
    for item in shoot.live:
        for position in range(shots + 1):
            ts = slack.workspace.post(
                slack.default_channel, slack.bot_user_id, None, text=f"#{item.number} "
            ).ts
            photo = Photo(
                f"F{item.number:05}{position:04}",
                f"{item.code}_{position}.heic",
                "",
                ts,
                "",
                owner,
                False,
            )
            if position:
                key = BallotKey(1, "shot", item.number * shots + position)
                ballot = Shot(str(key), 1, "posted", (ts,), photo=photo, position=position)
            else:
                ballot = replace(item.card(1), state="posted", messages=(ts,))
            item = item.with_ballot(ballot)
        made.append(item)
    slack.workspace.take_events()  # or the posts' echoes would come with the first thing timed
    shoot = shoot.with_items(made)
    change.save(catalogue.begin(change.channel, shoot, "UTC"))
    await store.commit(change)

    voters = [f"U{n:010}" for n in range(people)]
    for item in made if votes else ():
        change, quality = store.new_change(slack.channel), luck.betavariate(2, 2)
        pairs = [(ballot, person) for ballot in item.ballots for person in voters]
        for ballot, person in luck.sample(pairs, -(-votes // items)):
            emoji, at = "+1" if luck.random() < quality else "-1", f"{time.time():.6f}"
            event = Reaction(slack.channel, ballot.ts, person, emoji, True, at)
            casting.reaction(change, BallotRef(shoot, item, ballot), event, late=False)
        await store.commit(change)
    # As if all the work that this caused were done.
    await store.redis.delete(
        *[key async for key in store.redis.scan_iter(store.keys.of("outbox", "*"), 10_000)]
    )
    return shoot
