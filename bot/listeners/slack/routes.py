"""The one table of what Slack sends, and the Bolt app that serves it."""

import logging
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_bolt.request.async_request import AsyncBoltRequest
from slack_bolt.request.internals import extract_team_id
from slack_sdk.web.async_client import AsyncWebClient

from bot.listeners.commands.dispatch import Unconfirmed
from bot.listeners.slack.echoes import Echoes
from bot.listeners.slack.events import Events
from bot.listeners.slack.forms import FORMS
from bot.listeners.slack.interactions import Interactions
from bot.services import Services
from bot.slack.incoming import Json
from bot.slack.manifest import SHORTCUT
from bot.store.redis.connection import is_outage

log = logging.getLogger(__name__)
_REACTIONS = ("reaction_added", "reaction_removed")
_DONE = BoltResponse(status=200)
_FAILED = BoltResponse(status=500)
_NOT_OURS = BoltResponse(status=403, headers={"x-slack-no-retry": "1"})


class Router:
    """Takes what a transport knows to be from Slack."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._events = Events(services)
        self._bolt = _bolt_app(services, self._events)

    async def dispatch(self, body: dict[str, Any]) -> BoltResponse:
        try:
            return await self._route(body)
        except Exception as error:
            await _log_failure(error)
            return _FAILED

    async def _route(self, body: dict[str, Any]) -> BoltResponse:
        kind = body.get("type")
        if kind != "url_verification" and not self._is_ours(body):
            return _NOT_OURS
        if kind == "app_rate_limited":  # which Bolt routes to no listener
            await self._on_rate_limited(body)
            return _DONE
        if body.get("event", {}).get("type") in _REACTIONS:  # Bolt would cost more than the vote
            await self._events.on_reaction(body["event"])
            return _DONE
        # In this mode Bolt takes a body that is already verified and parsed.
        return await self._bolt.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=body))

    def _is_ours(self, body: dict[str, Any]) -> bool:
        try:
            return extract_team_id(body) == self._services.slack.me.team
        except (AttributeError, LookupError, TypeError):
            return False

    async def _on_rate_limited(self, notice: Json) -> None:
        """Slack sends one for each minute in which it drops events, so look when that is over."""
        ends = float(notice.get("minute_rate_limited") or 0) + 60
        wait = min(max(ends - time.time(), 0), 60)
        await self._services.outbox.repair(delay=wait / self._services.slack.api.pace)


def _bolt_app(services: Services, events: Events) -> AsyncApp:
    # Bolt gets no token, as it makes no calls. It warns that the one in the environment is unused.
    logging.getLogger("slack_bolt.AsyncApp").addFilter(
        lambda record: "will be unused" not in record.getMessage()
    )
    client = services.slack.api.client
    app = AsyncApp(
        name="thumbwise",
        # Without this, Bolt acknowledges an event before its listener runs, so a crash loses it.
        process_before_response=True,
        client=AsyncWebClient(base_url=client.base_url, session=client.session, retry_handlers=[]),
        request_verification_enabled=False,  # the transports do that
        authorize=_Installed(services),
        # Bolt's filter would also drop the deletion of one of our cards, so listeners do their own.
        ignoring_self_events_enabled=False,
        attaching_function_token_enabled=False,
        attaching_conversation_kwargs_enabled=False,
    )
    echoes = Echoes(services)
    people = Interactions(services)
    anything = re.compile("")
    routes: list[tuple[Callable[..., Any], Callable[..., Awaitable[None]]]] = [
        (app.event("message", matchers=[echoes.is_echo]), echoes.on_echo),
        (app.event("message"), events.on_message),
        (app.command(anything), people.on_command),
        (app.action(re.compile("^press_")), people.on_button),
        (app.event("app_mention"), people.on_mention),
        (app.shortcut(SHORTCUT), people.on_shortcut),
        *((app.view(callback_id), people.on_form) for callback_id in FORMS),
        (app.event("app_home_opened"), events.on_home),
        (app.event("member_joined_channel"), events.on_join),
        (app.event(re.compile("^(channel|group)_unarchive$")), events.on_return),
        (app.event(re.compile("^(channel|group)_left$")), events.on_leave),
        (app.event("channel_id_changed"), events.on_new_channel_id),
        (app.event(re.compile("^(tokens_revoked|app_uninstalled)$")), events.on_revoked),
        # An event that nothing takes is a failure, and Slack retries it.
        (app.event(anything), _ignore),
    ]
    for route, listener in routes:
        route(listener)
    app.error(_log_failure)
    return app


async def _ignore(ack: AsyncAck) -> None:
    await ack()


async def _log_failure(error: Exception) -> None:
    """Slack then gets a 500, or no acknowledgement of its envelope."""
    expected = is_outage(error) or isinstance(error, Unconfirmed)
    log.error("A listener failed: %s", type(error).__name__, exc_info=None if expected else error)


class _Installed(AsyncAuthorize):
    """Who we are, as asked at start-up.

    Bolt's own check can fail later, and then drops events with a 200.
    """

    def __init__(self, services: Services) -> None:
        me = services.slack.me
        self._result = AuthorizeResult(
            enterprise_id=None, team_id=me.team, bot_user_id=me.user, bot_id=me.bot
        )

    async def __call__(self, **_: Any) -> AuthorizeResult:
        return self._result
