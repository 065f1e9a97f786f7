"""Votes acknowledged a second over signed HTTP, beside a Bolt app that only counts."""

import asyncio
import json
import random
import statistics
import time

import uvloop
from slack_sdk.signature import SignatureVerifier

from bot.store.redis.connection import connect
from bot.store.store import Store
from bot.store.votes.results import Results
from tests.bench.rig import DURABLE, hold_repairs, row, server, stock
from tests.harness import RedisServer, Workspace, free_port

CONNECTIONS = 32
VOTES = 1000  # in a turn
TURNS = 24


def signed_votes(slack, shoot, count, channels=None):
    """Whole requests, each a new vote, made beforehand so that sending costs little."""
    verifier, stamp = SignatureVerifier(slack.signing_secret), str(int(time.time()))
    for pair in random.sample(range(len(shoot.items) * count), count):
        person, index = divmod(pair, len(shoot.items))
        item = {
            "type": "message",
            "channel": random.choice(channels or [slack.channel]),
            "ts": shoot.items[index + 1].newest_card.ts,
        }
        event = {
            "type": "reaction_added",
            "user": f"V{person:010}",
            "reaction": random.choice(("+1", "-1")),
        }
        body = json.dumps(
            slack.delivery.envelope(event | {"item": item, "event_ts": f"{time.time():.6f}"})
        )
        yield (
            "POST /slack/events HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\nX-Slack-Request-Timestamp: {stamp}\r\n"
            f"X-Slack-Signature: {verifier.generate_signature(timestamp=stamp, body=body)}"
            f"\r\n\r\n{body}"
        ).encode()


def counter(port):
    """The baseline's command."""
    gunicorn = ("gunicorn", "--threads=8", f"--bind=127.0.0.1:{port}", "--log-level=error")
    return *gunicorn, "--no-control-socket", "tests.bench.counter:application()"


async def rate(port, requests):
    async def send():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while requests:
            writer.write(requests.pop())
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            if b"chunked" in head:
                await reader.readuntil(b"0\r\n\r\n")
        writer.close()

    count, began = len(requests), time.perf_counter()
    await asyncio.gather(*(send() for _ in range(CONNECTIONS)))
    return count / (time.perf_counter() - began)


async def median_rates(slack, shoot, runs):
    """Of each run, a port and its channels. They take short turns, as a machine's speed drifts."""
    requests = [list(signed_votes(slack, shoot, VOTES * TURNS, channels)) for _, channels in runs]
    rates = [[] for _ in runs]
    sides = list(zip(runs, requests, rates, strict=True))
    for start in range(0, VOTES * TURNS, VOTES):
        random.shuffle(sides)  # or one would always inherit another's background work
        for (port, _), own, found in sides:
            found.append(await rate(port, own[start : start + VOTES]))
    return [statistics.median(found) for found in rates]


async def measure(items):
    with RedisServer(*DURABLE) as redis:
        async with (
            Workspace(redis.url, bots=0, pace=1, upload_delay=0.5) as slack,
            connect(redis.url) as client,
        ):
            store, port = Store(client, slack.team_id), free_port()
            shoot = await stock(slack, store, items)
            # No echoes of the bot's own posts, which the baseline would not get.
            slack.faults.drop = 1
            hold_repairs(slack)
            async with server(slack, *counter(port), port=port), server(slack, "bot", "run") as bot:
                found = await median_rates(slack, shoot, [(bot.port, None), (port, None)])
                results = (await Results(store).standings(shoot)).results
                assert sum(sum(result.counts.total.plain) for result in results) == VOTES * TURNS
                assert slack.called("upload")
                return found


async def compare():
    for items in (40, 3000):
        ours, theirs = await measure(items)
        row(
            f"Votes a second, {items:,} items",
            f"{ours:,.0f}",
            f"{theirs:,.0f}",
            f"{ours / theirs:.1f}x",
            "2x",
        )


def main():
    uvloop.run(compare())


if __name__ == "__main__":
    main()
