import asyncio
import io
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import Image

from bot.sandbox import Sandbox, Upload
from bot.slack import thumbnails
from bot.slack.api import Api, identify, web_client
from bot.slack.errors import Revoked, Throttled
from bot.slack.thumbnails import Thumbnails, is_slack_file_url, thumbnail_url


class NoWaiting:
    async def book(self, method, interval, burst, patience):
        return 0

    async def stay_away(self, method, seconds):
        pass


@pytest.fixture
async def slack():
    async with Sandbox(pace=1e6, retry_delays=()) as sandbox:
        yield sandbox


@pytest.fixture
async def api(slack):
    async with aiohttp.ClientSession() as session:
        client = web_client(slack.bot_token, slack.api_url, session)
        yield Api(client, await identify(client), NoWaiting(), pace=1e6)


@pytest.fixture
def photo(slack, api):
    """Adds a person's photo, and gives its id and its thumbnail's URL."""

    async def add(name="look.jpg", data=None):
        output = io.BytesIO()
        Image.new("RGB", (1200, 800), "red").save(output, "JPEG")
        file = slack.workspace.add_file(
            slack.person("ana"), Upload(name, data or output.getvalue())
        )
        answer = await api.call("files.info", file=file.id)
        slack.calls.clear()
        return file.id, thumbnail_url(answer["file"])

    return add


def methods(slack):
    return [call.method for call in slack.calls]


@pytest.mark.parametrize(
    ("file", "best"),
    [
        ({"thumb_480": "s.jpg", "thumb_720": "m.jpg", "thumb_1024": "l.jpg"}, "m.jpg"),
        ({"thumb_480": "s.png", "thumb_720": "m.png"}, "s.png"),
        ({"thumb_160": "square.jpg", "thumb_360": "s.jpg", "thumb_720": None}, "s.jpg"),
        ({"thumb_160": "square.jpg", "thumb_tiny": "AwAw", "url_private": "whole.jpg"}, ""),
    ],
)
def test_the_best_thumbnail_for_a_tile(file, best):
    assert thumbnail_url(file) == best


@pytest.mark.parametrize(
    ("base", "url", "allowed"),
    [
        ("https://slack.com/api/", "https://files.slack.com/files-tmb/a.jpg", True),
        ("https://slack-gov.com/api/", "https://files.slack-gov.com/a.jpg", True),
        ("https://slack.com/api/", "http://files.slack.com/a.jpg", False),
        ("https://slack.com/api/", "https://files.slack.com.example/a.jpg", False),
        ("https://slack.com/api/", "https://files.slack.com@shop.example/a.jpg", False),
        ("https://slack.com/api/", "https://ana@files.slack.com/a.jpg", False),
        ("https://slack.com/api/", "https://files.slack.com:port/", False),
        ("https://slack.com/api/", "", False),
        ("http://127.0.0.1:81/api/", "http://127.0.0.1:81/a.jpg", True),
        ("http://127.0.0.1:81/api/", "http://127.0.0.1:82/a.jpg", False),
    ],
)
def test_where_the_token_may_go(base, url, allowed):
    offline = SimpleNamespace(client=SimpleNamespace(base_url=base))
    assert is_slack_file_url(offline, url) == allowed


async def test_a_known_url_costs_one_download_and_then_none(slack, api, photo):
    id, url = await photo()
    fetcher = Thumbnails(api)
    first = await fetcher.fetch([(id, url), (id, "")])
    assert Image.open(io.BytesIO(first[id])).size == (720, 480)
    assert await fetcher.fetch([(id, url)]) == first
    assert methods(slack) == ["thumbnail"]


async def test_an_unknown_or_stale_url_is_looked_up(slack, api, photo):
    id, url = await photo("look.heic")
    assert (await Thumbnails(api).fetch([(id, "")]))[id]
    assert methods(slack) == ["files.info", "thumbnail"]
    slack.calls.clear()
    assert (await Thumbnails(api).fetch([(id, url.replace("/720.", "/721."))]))[id]
    assert methods(slack) == ["thumbnail", "files.info", "thumbnail"]


@pytest.mark.parametrize("error", [403, 500, 200, "hang"])
async def test_one_failure_spoils_no_other_and_is_not_kept(slack, api, photo, error, monkeypatch):
    monkeypatch.setattr(thumbnails, "_SECONDS", 1)
    bad, good = await photo(), await photo()
    slack.faults.fail("thumbnail", error, when=lambda call: call["file"] == bad[0])
    fetcher = Thumbnails(api)
    found = await fetcher.fetch([bad, good])
    assert [data is None for data in found.values()] == [True, False]
    assert all((await fetcher.fetch([bad, good])).values())


async def test_a_file_that_is_gone_unreadable_or_oversized_has_none(slack, api, photo):
    files = [await photo(), await photo(data=b"junk"), await photo()]
    slack.workspace.delete_file(slack.files[0])
    slack.faults.oversize_thumbnails = True
    assert list((await Thumbnails(api).fetch(files)).values()) == [None] * 3


async def test_a_file_that_is_gone_is_looked_up_once(slack, api):
    thumbnails = Thumbnails(api)
    for _ in range(2):
        assert await thumbnails.fetch([("F0GONE", "")]) == {"F0GONE": None}
    assert methods(slack).count("files.info") == 1


async def test_no_other_server_is_asked_even_by_a_redirect(slack, api, photo):
    requests = []

    async def record(request):
        requests.append(request)
        return web.Response()

    app = web.Application()
    app.router.add_get("/a.jpg", record)
    id, _ = await photo()
    async with TestServer(app) as server:
        elsewhere = str(server.make_url("/a.jpg"))
        slack.faults.redirect_thumbnails = elsewhere
        assert await Thumbnails(api).fetch([(id, elsewhere)]) == {id: None}
    assert requests == []


async def test_a_redirect_within_slack_is_followed_but_not_for_ever(slack, api, photo):
    id, url = await photo()
    slack.faults.redirect_thumbnails = f"/files/{id}/look.jpg"
    assert await Thumbnails(api).fetch([(id, url)]) == {id: slack.files[0].data}
    slack.faults.redirect_thumbnails = url
    assert await Thumbnails(api).fetch([(id, url)]) == {id: None}


@pytest.mark.parametrize(
    ("method", "error", "raised"),
    [
        ("files.info", 429, Throttled),
        ("thumbnail", 429, Throttled),
        ("files.info", "token_revoked", Revoked),
    ],
)
async def test_throttling_and_a_revoked_token_get_through(slack, api, photo, method, error, raised):
    id, _ = await photo()
    slack.faults.fail(method, error)
    with pytest.raises(raised):
        await Thumbnails(api).fetch([(id, "")])


async def test_downloads_go_a_few_at_a_time(slack, api, photo):
    files = [await photo() for _ in range(9)]
    slack.faults.fail("thumbnail", "hang", times=None)
    fetching = asyncio.create_task(Thumbnails(api).fetch(files))
    async with asyncio.timeout(4):
        while len(slack.calls) < 6:
            await asyncio.sleep(0.01)
    await asyncio.sleep(0.1)
    assert len(slack.calls) == 6
    slack.faults.clear()
    assert sum(map(bool, (await fetching).values())) == 3
