"""Keeping other web sites away from a server that trusts whoever reaches it."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

# Any port, since a tunnel may change it. Another name would be DNS rebinding.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refusal(request) or await answer(request)
    response.headers.update(_HEADERS)
    return response


def _refusal(request: Request) -> Response | None:
    headers = request.headers
    host = headers.get("host", "")
    if not _LOCAL_HOST.fullmatch(host):
        return PlainTextResponse("The workbench answers only as 127.0.0.1 or localhost.", 403)
    if request.method in ("GET", "HEAD"):
        return None
    own = f"http://{host}"
    if headers.get("origin", own) != own or headers.get("sec-fetch-site") not in (
        None,
        "same-origin",
    ):
        return PlainTextResponse("The workbench takes no changes from another site.", 403)
    # A form on another site cannot send this type, even in a browser that sends neither header.
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return PlainTextResponse("Send changes as application/json.", 415)
    return None
