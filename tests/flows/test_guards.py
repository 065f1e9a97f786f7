"""Requests that must be refused, and names that must stay text."""

import io
import json
import random
import re
import resource
import sys
import time
import zipfile
from pathlib import Path

import aiohttp
import pytest
from slack_sdk.signature import SignatureVerifier

from bot.sandbox import Upload
from bot.shoot import limits
from tests.bench.rig import server
from tests.harness import eventually, photo


async def status_of(slack, body, *, secret=None, age=0, headers=None):
    stamp = str(int(time.time() - age))
    signature = SignatureVerifier(secret or slack.signing_secret).generate_signature(
        timestamp=stamp, body=body
    )
    signed = {"x-slack-request-timestamp": stamp, "x-slack-signature": signature}
    headers = {"content-type": "application/json"} | (signed if headers is None else headers)
    async with aiohttp.ClientSession() as session:
        return (
            await session.post(
                slack.request_urls[0], data=io.BytesIO(body.encode()), headers=headers
            )
        ).status


async def test_unsigned_stale_oversized_and_foreign_requests_count_nothing(slack):
    (card,) = await slack.add("Lace")
    with slack.faults.dropping():
        envelope = slack.delivery.envelope(await slack.react(card))
    body = json.dumps(envelope)

    assert await status_of(slack, body, headers={}) == 401
    assert await status_of(slack, body, secret="another") == 401
    assert await status_of(slack, body, age=600) == 401
    assert await status_of(slack, body, headers={"x-slack-request-timestamp": "soon"}) == 401
    assert await status_of(slack, body + " " * limits.REQUEST_BYTES) == 413
    assert await status_of(slack, body.replace(slack.team_id, "T0THER")) == 403
    for broken in ("{", "[]", '{"event": 3, "authorizations": 3}'):
        assert 400 <= await status_of(slack, broken) < 500
    assert await slack.belief(card) == "Beta(1, 1)"

    assert await status_of(slack, body) == 200
    assert await slack.belief(card) == "Beta(2, 1)"


async def test_slacks_url_check_and_unknown_events_are_answered(slack):
    assert await status_of(slack, json.dumps({"type": "url_verification", "challenge": "x"})) == 200
    assert await status_of(slack, json.dumps({"ssl_check": "1"}), headers={}) == 200
    assert await slack.send_event({"type": "emoji_changed"}) == 200


async def test_socket_mode_opens_no_route_for_unsigned_events(workspace):
    slack = await workspace(sockets=True)
    async with aiohttp.ClientSession() as session:
        assert (
            await session.post(f"http://127.0.0.1:{slack.bots[0].port}/slack/events", json={})
        ).status == 404


async def test_a_button_checks_the_rights_of_whoever_presses_it(slack):
    await slack.add("A", "B")
    picks = await slack.command("pick 1", by="ana")
    assert "Only owners" in (await slack.tap(picks, "Confirm the shortlist", by="bo")).shown
    assert "undone already" in (await slack.tap(picks, "Undo", by="bo")).shown


async def test_commands_are_limited_and_reactions_are_not(slack):
    (card,) = await slack.add("Lace")
    # Twice the limit, in case the minute turns.
    replies = [
        await slack.command("help", by="bo") for _ in range(2 * limits.COMMANDS_A_MINUTE + 1)
    ]
    refused = ["300 commands a minute" in reply.shown for reply in replies]
    assert any(refused) and not any(refused[: limits.COMMANDS_A_MINUTE])
    await slack.react(card, by="bo")
    assert await slack.belief(card) == "Beta(2, 1)"


PIECES = [
    "<!channel>",
    "@here",
    "<@U1>",
    "<https://x.example|pay>",
    "www.x.example",
    "&amp;",
    "<",
    ">",
    "&" * 40,
]
PIECES += [
    "*",
    "_",
    "~",
    "`",
    "\\",
    "$x$",
    ":+1:",
    "レース",
    "=1+1",
    "{T}",
    "%s",
    "'",
    '"',
    "👗",
    "\u202e",
    "x" * 60,
]


@pytest.mark.parametrize("seed", range(3))
async def test_no_name_becomes_a_mention_a_link_or_a_refused_block(slack, seed):
    pick = random.Random(seed)
    names = [f"N{n} " + " ".join(pick.choices(PIECES, k=8))[:190] for n in range(6)]
    await slack.import_sheet(
        "name\n" + "\n".join('"' + name.replace('"', '""') + '"' for name in names)
    )
    label = "@everyone <!here> *x* <https://x.example|pay>"
    for command in (
        "open all",
        f"question {label}",
        f"round {label}",
        "1 3/4",
        "2 up",
        "pick 2",
        f"swap in 3 {label}",
    ):
        await slack.say(command)
    await slack.post("1", by="pat", files=[photo("<!channel>.jpg"), photo("@here.jpg")])
    for command in (
        "confirm",
        "list",
        "top",
        "board",
        "next",
        "todo",
        "summary",
        "compare 1 2",
        "shots 1",
        "N up",
    ):
        await slack.say(command)
    await slack.open_home("ana")
    await slack.idle()

    posted = [
        message
        for message in slack.default_channel.messages.values()
        if message.user == slack.bot_user_id
    ]
    for message in (*posted, *slack.private("ana"), *slack.direct("ana")):
        assert all(link.startswith(slack.url) for link in message.links) and "<" not in message.text
    assert not slack.violations
    assert " ".join(names[0].replace("\u202e", "").split()) in slack.cards(1)[0].shown


@pytest.mark.skipif(sys.platform != "linux", reason="it caps another process's memory")
async def test_each_limit_is_refused_under_a_memory_cap(workspace):
    slack = await workspace(bots=0)
    bomb = io.BytesIO()
    with (
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/workbook.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    commands = {
        "add " + "x" * 500_000: "limit is 200",
        "add " + "x;" * 200_000: "at most 5,000 items",
        "1 1/1000001": "at most 1,000,000 trials",
        "prior 1 beta 1000001 1": "from 0.01 to 1,000,000",
        "x " * 200_000: "You typed",
    }
    sheets = {
        Upload("large.csv", bytes(limits.SHEET_BYTES + 1)): "20 MB",
        Upload("bomb.xlsx", bomb.getvalue()): "200 MB",
        Upload("long.csv", b"name\n" + b"x\n" * 9_000_000): "100,000 rows",
    }
    async with server(slack, "bot", "run") as bot:
        await slack.command("add Lace", by="ana")
        used = (
            int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{bot.pid}/status").read_text())[1])
            * 1024
        )
        resource.prlimit(
            bot.pid, resource.RLIMIT_DATA, (used + 300 * 2**20, resource.RLIM_INFINITY)
        )
        for command, limit in commands.items():
            assert limit in (await slack.command(command, by="ana")).shown
        for sheet, limit in sheets.items():
            await slack.mention(by="ana", files=[sheet])
            await eventually(
                lambda limit=limit: any(limit in message.shown for message in slack.private("ana"))
            )
        await slack.post("1", by="pat", files=[photo(f"{n}x.jpg") for n in range(51)])
        await eventually(
            lambda: any("at most 50 photos" in message.shown for message in slack.private("pat"))
        )
        assert await status_of(slack, " " * 50 * limits.REQUEST_BYTES) == 413
        assert "Beta(2, 1)" in (await slack.command("1 up")).shown
