"""Anyone who reaches the stand-in can act as anyone in it, so other sites' pages must not reach it."""

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.protocol import LOOPBACK

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@web.middleware
async def same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The check of `Host` stops a foreign name that was made to resolve to this machine."""
    own = f"http://{request.host}"
    if request.url.host not in LOOPBACK or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="The sandbox answers only its own page, on this machine.")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
