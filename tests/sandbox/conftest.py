import pytest
from slack_sdk.web.async_client import AsyncWebClient

from bot.sandbox import Sandbox
from tests.browser import page  # noqa: F401
from tests.sandbox.toy import ToyApp


@pytest.fixture
async def slack():
    async with Sandbox(pace=1e6, upload_delay=0, retry_delays=(0, 0.01, 0.02)) as sandbox:
        yield sandbox


@pytest.fixture
def client(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


@pytest.fixture
async def toy(slack):
    async with ToyApp(slack).over_http() as app:
        yield app


@pytest.fixture(params=["over_http", "over_socket"])
async def toy_either_way(slack, request):
    async with getattr(ToyApp(slack), request.param)() as app:
        yield app
