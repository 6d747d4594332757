"""Tell browsers apart by a cookie, so that each finds its own work and no other's."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "textstrata_visitor"
LEFT_WORK = "textstrata_left_work"
TOKEN = re.compile("[0-9a-f]{32}")
MAX_AGE = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it


class VisitorCookie:
    """Give each browser a random token with its first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The request tells a page from its files: a returning browser gets a 304 with no type.
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)
        token = request.cookies.get(COOKIE, "")
        token = token if TOKEN.fullmatch(token) else secrets.token_hex(16)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={token}; Max-Age={MAX_AGE}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def visitor() -> str:
    """Return this browser's token. One that refuses cookies gets one that lasts until a reload."""
    token = st.context.cookies.get(COOKIE)
    if isinstance(token, str) and TOKEN.fullmatch(token):
        return token
    return st.session_state.setdefault("visitor", secrets.token_hex(16))


def left_work() -> bool:
    """Return what this browser had last been told by `note_work` when the tab connected."""
    return st.context.cookies.get(LEFT_WORK) == "1"


def note_work(has_work: bool) -> None:
    """Have the browser remember that it has work here, since this server may forget even that."""
    cookie = f"{LEFT_WORK}=1; Max-Age={MAX_AGE if has_work else 0}; Path=/; SameSite=Lax"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)
