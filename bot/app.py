"""The one place that wires things together."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from aiohttp import web
from slack_sdk.web.async_client import AsyncWebClient

from bot.charts.renderer import ChartRenderer
from bot.jobs.context import JobContext
from bot.jobs.worker import working
from bot.listeners.commands.dispatch import run_waiting
from bot.listeners.slack import transports
from bot.listeners.slack.routes import Router
from bot.listeners.slack.socket_mode import SocketMode
from bot.services import Services
from bot.settings import BadSetting, Settings
from bot.shoot import limits
from bot.slack.api import Api, identify, web_client
from bot.slack.errors import PROXY_FAILED, UNTRUSTED_CERTIFICATE, Refused, Unavailable
from bot.slack.gateway import Slack
from bot.slack.session import http_session
from bot.store.outbox.outbox import Outbox
from bot.store.outbox.pacer import Pacer
from bot.store.outbox.repairs import Repairs
from bot.store.presence import present
from bot.store.redis.client import Client
from bot.store.redis.connection import StoreError, UnfitStore, connect
from bot.store.redis.private import private_redis
from bot.store.redis.remedies import with_remedy
from bot.store.store import Store
from bot.store.votes.results import Results
from bot.views.blocks import Links

__all__ = [
    "JobContext",
    "asked",
    "open_client",
    "open_context",
    "open_redis",
    "running",
    "serve",
    "until_stopped",
]

log = logging.getLogger(__name__)
T = TypeVar("T")

# New objects, then collections of each generation. A burst's objects mostly go by themselves.
_COLLECT_AFTER = (6_000, 1, 3_000)
_FULL_COLLECTION_SECONDS = 60
_NETWORK_REMEDIES = {
    UNTRUSTED_CERTIFICATE: (
        "Slack's certificate can't be verified. With python.org's Python on macOS, run Install "
        "Certificates.command in its folder. Behind a proxy that inspects TLS, set SSL_CERT_FILE "
        "to a file that holds its CA."
    ),
    PROXY_FAILED: "The proxy is down, or won't connect to Slack. Check HTTPS_PROXY and NO_PROXY.",
}


@dataclass(frozen=True)
class Running:
    """A bot that has started. It has a port unless it is only a worker."""

    context: JobContext
    port: int | None


@asynccontextmanager
async def open_redis(settings: Settings, *, tool: bool = False) -> AsyncIterator[Client]:
    """A tool may join a running bot's private server, and may wait long for an answer."""
    async with AsyncExitStack() as stack:
        if settings.redis_url:
            url = settings.redis_url.get_secret_value()
        else:
            settings.require_lasting_disk()
            url = await stack.enter_async_context(
                private_redis(settings.thumbwise_data_dir, share=tool)
            )
        verify = settings.thumbwise_redis_verify
        if tool:
            connection = connect(url, timeout=120, connections=2, verify=verify)
        else:
            connections = settings.thumbwise_redis_connections
            connection = connect(url, connections=connections, verify=verify)
        try:
            redis = await stack.enter_async_context(connection)
        except StoreError as error:
            reason = with_remedy(error)
            raise UnfitStore(f"Can't use the Redis that REDIS_URL names: {reason}") from None
        yield redis


@asynccontextmanager
async def open_client(settings: Settings) -> AsyncIterator[AsyncWebClient]:
    async with http_session(settings.proxy, settings.no_proxy or "") as session:
        yield web_client(settings.bot_token, f"{settings.slack_api_url}/", session)


@asynccontextmanager
async def open_context(settings: Settings, *, tool: bool = False) -> AsyncIterator[JobContext]:
    """Connects to Redis and Slack, and checks both."""
    async with open_client(settings) as client, open_redis(settings, tool=tool) as redis:
        me = await asked("SLACK_BOT_TOKEN", lambda: identify(client))
        store = Store(redis, me.team)
        for warning in await store.prepare():
            if not tool:
                log.warning(warning)
        services = Services(
            store,
            Results(store),
            Outbox(store),
            Repairs(store),
            Slack(Api(client, me, Pacer(store), settings.thumbwise_pace)),
            Links(me.url, settings.thumbwise_command),
        )
        yield JobContext(
            **vars(services),
            renderer=ChartRenderer(settings.public_url, await store.secret()),
            images=settings.thumbwise_images,
            sync_seconds=settings.thumbwise_sync_minutes * 60,
            run_waiting=partial(run_waiting, services),
        )


@asynccontextmanager
async def running(
    settings: Settings, *, listen: bool = True, work: bool = True
) -> AsyncIterator[Running]:
    if listen:
        settings.require_transport()
    if listen != work and not settings.redis_url:
        raise BadSetting(
            "REDIS_URL is not set, and `web` and `worker` need a Redis to share. `run` needs none."
        )
    async with AsyncExitStack() as stack:
        context = await stack.enter_async_context(open_context(settings))
        await context.outbox.repair()
        if settings.thumbwise_metrics_port:
            await _serve_metrics(stack, context, settings.host, settings.thumbwise_metrics_port)
        if work:
            await stack.enter_async_context(present(context.store, "worker"))
            await stack.enter_async_context(working(context))
        port = await _listen(stack, settings, context) if listen else None
        yield Running(context, port)


async def serve(settings: Settings, *, listen: bool = True, work: bool = True) -> None:
    async with running(settings, listen=listen, work=work) as bot:
        log.info("Thumbwise is ready%s", f" on {settings.host}:{bot.port}" if listen else "")
        collecting = asyncio.create_task(_collect_garbage())
        await until_stopped()
        collecting.cancel()
        log.info("Draining")


async def _collect_garbage() -> None:
    """A full collection walks the whole cache, and stops everything for up to 0.1 s.

    Python would start one just when a large command has made many objects, so it goes by the clock.
    """
    gc.freeze()  # the libraries' objects stay for good
    gc.set_threshold(*_COLLECT_AFTER)
    while True:
        await asyncio.sleep(_FULL_COLLECTION_SECONDS)
        _, _, collections_since = gc.get_count()
        if collections_since:
            gc.collect()


async def until_stopped() -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await stop.wait()


async def _serve_metrics(stack: AsyncExitStack, context: JobContext, host: str, port: int) -> None:
    # Imported here, so that prometheus_client is loaded only if it is wanted.
    from bot.metrics import metrics_site

    await _bind(stack, metrics_site(context), host, port, "THUMBWISE_METRICS_PORT")


async def _listen(stack: AsyncExitStack, settings: Settings, context: JobContext) -> int:
    secret = settings.slack_signing_secret
    router = Router(context)
    await stack.enter_async_context(present(context.store, "web"))
    checks: dict[str, transports.Check] = {
        "redis": context.store.takes_writes,
        "slack": context.slack.api.is_authorised,
    }
    site = web.Application(client_max_size=limits.REQUEST_BYTES)
    site.router.add_get("/healthz", transports.health_handler(checks))
    if secret:
        handler = transports.http_handler(router, secret.get_secret_value())
        site.router.add_post("/slack/events", handler)
    if settings.public_url:
        site.router.add_get("/charts/{path:.+}", transports.chart_handler(context.renderer))
    port = await _bind(stack, site, settings.host, settings.port, "PORT")
    if settings.slack_app_token:
        token = settings.slack_app_token.get_secret_value()
        socket = SocketMode(router, context, token, settings.thumbwise_quiet_seconds)
        await asked("SLACK_APP_TOKEN", socket.connect)
        await stack.enter_async_context(socket.kept_open())
        checks["socket"] = socket.is_connected
    return port


async def _bind(
    stack: AsyncExitStack, site: web.Application, host: str, port: int, setting: str
) -> int:
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=5)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise BadSetting(
            f"Can't listen on HOST {host}, {setting} {port}: {error.strerror}."
        ) from None
    return int(runner.addresses[0][1])


async def asked(setting: str, ask: Callable[[], Awaitable[T]]) -> T:
    """A start-up call to Slack. A passing fault gets a few more tries."""
    for pause in (0.2, 1, 2):
        try:
            return await ask()
        except Refused as refusal:
            raise BadSetting(f"Slack refuses {setting}: {refusal.code}.") from None
        except Unavailable as failure:
            code = failure.code
            await asyncio.sleep(pause)
    raise BadSetting(
        _NETWORK_REMEDIES.get(code, f"Slack does not answer at SLACK_API_URL: {code}.")
    )
