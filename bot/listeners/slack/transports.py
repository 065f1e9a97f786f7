"""The HTTP routes: signed requests from Slack, health, and images."""

from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response
from slack_bolt.request.internals import parse_body
from slack_sdk.signature import SignatureVerifier

from bot.charts.renderer import ChartRenderer
from bot.listeners.slack.routes import Router

Check = Callable[[], Awaitable[bool]]
Handler = Callable[[web.Request], Awaitable[web.Response]]

_MALFORMED = (ValueError, AttributeError, LookupError, RecursionError)


def http_handler(router: Router, signing_secret: str) -> Handler:
    verifier = SignatureVerifier(signing_secret)

    async def handle(request: web.Request) -> web.Response:
        try:
            text = await request.text()
            body = parse_body(text, request.content_type)
            if body.get("ssl_check"):  # Slack tries our certificate, and need not sign that
                return web.Response()
        except _MALFORMED:
            raise web.HTTPBadRequest from None
        timestamp = request.headers.get("x-slack-request-timestamp")
        signature = request.headers.get("x-slack-signature")
        if not verifier.is_valid(text, timestamp, signature):
            raise web.HTTPUnauthorized
        response = await router.dispatch(body)
        if response.body:
            return await to_aiohttp_response(response)
        return web.Response(status=response.status, headers=response.first_headers())

    return handle


def health_handler(checks: Mapping[str, Check]) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        found = {name: await check() for name, check in checks.items()}
        return web.json_response(found, status=200 if all(found.values()) else 503)

    return handle


def chart_handler(renderer: ChartRenderer) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        png = await renderer.render_signed_path(request.match_info["path"])
        if not png:
            raise web.HTTPForbidden
        return web.Response(
            body=png,
            content_type="image/png",
            headers={"Cache-Control": "max-age=31536000, immutable"},
        )

    return handle
